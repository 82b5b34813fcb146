"""Who holds which chunk. Times are the database's, since workers' clocks may differ."""

import logging
import uuid
from collections.abc import Collection
from datetime import timedelta

from django.conf import settings
from django.db import transaction
from django.db.models import Exists, F, OuterRef, QuerySet
from django.db.models.expressions import Combinable
from django.db.models.functions import Coalesce, Now

from curator.database import storable
from curator.jobs.models import OPEN, Chunk, Job, State
from curator.jobs.run import end_if_done, lock_open_job

MAX_ATTEMPTS = 4

logger = logging.getLogger(__name__)


def _lease_end() -> Combinable:
    return Now() + timedelta(seconds=settings.JOB_LEASE_SECONDS)


def waiting_jobs(queue: str) -> QuerySet[Job]:
    ready = Chunk.objects.filter(job=OuterRef("pk"), queue=queue, state=State.QUEUED)
    return Job.objects.filter(Exists(ready), state__in=OPEN)


def claim(queue: str) -> Chunk | None:
    """The next chunk of the job that has waited longest, so a small job never stands behind a huge one."""
    while job := waiting_jobs(queue).order_by(F("served_at").asc(nulls_first=True), "pk").first():
        ready = job.chunks.filter(queue=queue, state=State.QUEUED)
        chunk = ready.order_by("pk").first()
        if chunk is None:
            continue
        chunk.holder = uuid.uuid4()
        with transaction.atomic():
            if ready.filter(pk=chunk.pk).update(
                state=State.RUNNING, holder=chunk.holder, attempt=F("attempt") + 1, lease_until=_lease_end()
            ):
                Job.objects.filter(pk=job.pk, state__in=OPEN).update(
                    state=State.RUNNING, served_at=Now(), started_at=Coalesce("started_at", Now())
                )
                # Another worker may have claimed it, moved it on and given it back since it was read.
                chunk.refresh_from_db(fields=["attempt", "cursor"])
                return chunk
    return None


def renew(holders: Collection[uuid.UUID | None]) -> None:
    if holders:
        Chunk.objects.filter(state=State.RUNNING, holder__in=holders).update(lease_until=_lease_end())


def give_back(held: QuerySet[Chunk]) -> None:
    """Through no fault of the chunk's, so the attempt doesn't count."""
    held.update(state=State.QUEUED, holder=None, attempt=F("attempt") - 1)


def give_up(held: QuerySet[Chunk], error: str, final: bool = False) -> None:
    """Queue the chunk again, or fail it once it has had its attempts."""
    with transaction.atomic():
        chunk = held.select_for_update(skip_locked=True).first()
        if chunk is None:  # Or someone is writing to it, and its lease will settle the matter.
            return
        if not final and chunk.attempt < MAX_ATTEMPTS:
            held.update(state=State.QUEUED, holder=None)
            return
        held.update(state=State.FAILED, holder=None, error=storable(error))
        if job := lock_open_job(chunk.job_id):
            end_if_done(job)


def reclaim_expired() -> None:
    expired = Chunk.objects.filter(state=State.RUNNING, lease_until__lt=Now())
    for chunk in expired.only("job_id"):
        logger.warning("%s lost its worker", chunk)
        error = (
            f"A worker stopped {MAX_ATTEMPTS} times at the same place. Check its log and memory, then retry."
        )
        give_up(expired.filter(pk=chunk.pk), error)
