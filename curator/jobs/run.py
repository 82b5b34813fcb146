"""One attempt at a chunk. Results, progress and the report are committed together or not at all."""

import logging
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from threading import Event
from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from cid_model.formats import Problem
from curator.accounts.models import Collection
from curator.database import insert_rows, storable
from curator.jobs import turns
from curator.jobs.broker import wake
from curator.jobs.models import OPEN, Chunk, Job, ReportLine, State
from curator.jobs.uploads import discard_uploads

PROGRESS = ("done", "total", "input_done", "input_total")

logger = logging.getLogger(__name__)
stopping = Event()  # The worker is shutting down.


class Interrupted(Exception):
    """The job was cancelled, the worker is stopping, or the chunk was given to another."""


class Run:
    def __init__(self, chunk: Chunk) -> None:
        self.chunk = chunk
        self.job = chunk.job
        self.attempt = chunk.attempt
        self.cursor: dict[str, Any] = chunk.cursor  # Saved by each commit.
        self.finished = False
        self._woken: set[str] = set()
        self._counts: Counter[str] = Counter()
        self._lines: list[tuple[str, str, int | None, str, str]] = []
        self._chunks: list[Chunk] = []

    @property
    def held(self) -> QuerySet[Chunk]:
        """The chunk, for as long as it is this attempt's."""
        return Chunk.objects.filter(pk=self.chunk.pk, holder=self.chunk.holder, state=State.RUNNING)

    @property
    def collection(self) -> Collection:
        assert self.job.collection, "This step belongs in a collection's job."
        return self.job.collection

    def check(self) -> None:
        """For a step that goes a long time without a commit."""
        if stopping.is_set() or not self.held.filter(job__state__in=OPEN).exists():
            raise Interrupted

    def count(self, **amounts: int) -> None:
        """Add to the job's `PROGRESS` fields or, by any other name, to its `counts`."""
        self._counts.update(amounts)

    def report(self, problem: Problem, file: str = "") -> None:
        texts = storable(problem.document_id), storable(problem.message)
        self._lines.append((problem.level, file, problem.line, *texts))
        self._counts[f"{problem.level}s"] += 1

    def add(self, chunks: Iterable[Chunk]) -> None:
        self._chunks.extend(chunks)

    @contextmanager
    def commit(self, last: bool = False) -> Iterator[None]:
        """A transaction that also stores what was counted, reported and added. `last` ends the chunk."""
        if stopping.is_set() and not last:
            raise Interrupted
        with transaction.atomic():
            # A step that is getting somewhere starts its count of attempts again.
            if not self.held.update(attempt=1):
                raise Interrupted
            yield
            if last:
                self.held.delete()
            else:
                self.held.update(cursor=self.cursor)
            self._store(last)
        self.finished = last
        self._counts, self._lines, self._chunks = Counter(), [], []
        if not last:
            turns.pass_if_due()

    def save(self, last: bool = False) -> None:
        with self.commit(last):
            pass

    def _store(self, last: bool) -> None:
        # The job is locked last, so that its workers queue here and not for the whole transaction.
        job = lock_open_job(self.job.pk)
        if job is None:
            raise Interrupted
        for name, amount in self._counts.items():
            if name in PROGRESS:
                setattr(job, name, getattr(job, name) + amount)
            elif amount:
                job.counts[name] = job.counts.get(name, 0) + amount
        job.save(update_fields=[*PROGRESS, "counts"])
        names = ("level", "file", "line", "document_id", "message")
        insert_rows(ReportLine, names, self._lines, job_id=job.pk)
        for queue in enqueue(job, self._chunks) - self._woken:
            self._woken.add(queue)
            transaction.on_commit(partial(wake, queue))
        if last:
            end_if_done(job)


def enqueue(job: Job, chunks: list[Chunk]) -> set[str]:
    """Store the chunks, and return their queues."""
    rows = [(chunk.step, chunk.queue, chunk.arguments) for chunk in chunks]
    insert_rows(Chunk, ("step", "queue", "arguments"), rows, job_id=job.pk)
    return {chunk.queue for chunk in chunks}


def lock_open_job(job_id: int) -> Job | None:
    return Job.objects.select_for_update(no_key=True).filter(pk=job_id, state__in=OPEN).first()


def end_if_done(job: Job) -> None:
    """The caller has locked the job, so of two workers that finish together, the second sees both."""
    if job.chunks.filter(state__in=OPEN).exists():
        return
    errors = list(job.chunks.values_list("error", flat=True).distinct().order_by("error")[:5])
    job.state = State.FAILED if errors else State.SUCCEEDED
    job.error = " ".join(errors)
    job.finished_at = timezone.now()
    job.save(update_fields=["state", "error", "finished_at"])
    if not errors:
        discard_uploads(job.uploads.all())
    transaction.on_commit(lambda: logger.info("%s %s. %s", job, job.state, job.error))
