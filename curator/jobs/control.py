"""Cancel and retry."""

import logging
from datetime import timedelta
from functools import partial

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from curator.errors import Conflict
from curator.jobs.broker import wake
from curator.jobs.models import OPEN, Chunk, Job, State, Upload
from curator.jobs.uploads import discard_uploads

RETRY_DAYS = 30

logger = logging.getLogger(__name__)


def cancel(job: Job) -> None:
    """What is stored stays. A worker's next commit is refused, so nothing is added after this returns."""
    if job.kind == Job.Kind.DELETE or job.counts.get("switched"):
        raise Conflict("This job has gone too far to be cancelled. It will finish by itself.")
    cancel_open(Job.objects.filter(pk=job.pk))
    job.refresh_from_db()
    if job.state != State.CANCELLED:
        raise Conflict(f"This job has already {job.state}.")
    logger.info("%s cancelled", job)


def cancel_open(jobs: QuerySet[Job]) -> None:
    jobs.filter(state__in=OPEN).update(state=State.CANCELLED, finished_at=timezone.now())


@transaction.atomic
def retry(job: Job) -> None:
    """Go on from where a failed or cancelled job stopped."""
    job.refresh_from_db(from_queryset=Job.objects.select_for_update(no_key=True))
    if not job.can_retry:
        raise Conflict("Only a failed or cancelled job can be retried.")
    queues = set(job.chunks.values_list("queue", flat=True).distinct())
    if not queues:
        raise Conflict(
            f"A job's input is kept for {RETRY_DAYS} days, and this one's is gone. Submit it again."
        )
    job.chunks.filter(state=State.FAILED).update(state=State.QUEUED, attempt=0, error="")
    if job.started_at and job.finished_at:
        job.started_at += timezone.now() - job.finished_at  # The pause is no part of its rate.
    job.state, job.error, job.finished_at = State.QUEUED, "", None
    job.save(update_fields=["state", "error", "started_at", "finished_at"])
    for queue in queues:
        transaction.on_commit(partial(wake, queue))
    logger.info("%s queued again", job)


@transaction.atomic
def expire_old_jobs() -> None:
    """Drop what failed and cancelled jobs kept for a retry, and the jobs behind single edits."""
    now = timezone.now()
    old = Job.objects.filter(finished_at__lt=now - timedelta(days=RETRY_DAYS))
    Chunk.objects.filter(job__in=old).delete()
    discard_uploads(Upload.objects.filter(job__in=old))
    Job.objects.filter(kind=Job.Kind.EDIT, finished_at__lt=now - timedelta(days=1)).delete()
