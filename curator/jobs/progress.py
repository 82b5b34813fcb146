"""What pages and the API say about jobs and workers."""

from dataclasses import dataclass
from datetime import timedelta

from django.db.models import Count
from django.db.models.functions import Now
from django.utils import timezone

from curator.jobs.models import OPEN, Chunk, Job, Queue, State, Worker

SILENT_SECONDS = 20  # A worker not heard from for this long counts as gone.


@dataclass(frozen=True)
class Progress:
    fraction: float
    done: int
    total: int  # An estimate while `reading`.
    unit: str
    rate: float | None  # Units a second.
    seconds_left: float | None
    reading: bool
    no_worker: bool


def progress(job: Job) -> Progress:
    read = min(job.input_done / job.input_total, 1) if job.input_total else 1
    reading = job.is_open and read < 1
    total = round(job.total / read) if reading and read else job.total
    if job.state == State.SUCCEEDED:
        fraction = 1.0
    elif total:
        fraction = min(job.done / total, 1)
    else:
        fraction = read if job.input_total else 0
    seconds = ((job.finished_at or timezone.now()) - job.started_at).total_seconds() if job.started_at else 0
    moving = seconds > 0 and job.done > 0
    return Progress(
        fraction=fraction,
        done=job.done,
        total=total,
        unit="rows" if job.kind == Job.Kind.CTD else "articles",
        rate=job.done / seconds if moving else None,
        seconds_left=seconds * (1 - fraction) / fraction if moving and job.is_open and fraction else None,
        reading=reading,
        no_worker=job.is_open and job.chunks.filter(queue__in=_unserved(), state__in=OPEN).exists(),
    )


def live_workers() -> list[Worker]:
    return list(Worker.objects.filter(seen_at__gt=Now() - timedelta(seconds=SILENT_SECONDS)).order_by("name"))


def no_worker() -> bool:
    """Whether some queue has no worker."""
    return bool(_unserved())


def queue_depths() -> dict[str, int]:
    waiting = Chunk.objects.filter(state=State.QUEUED, job__state__in=OPEN)
    return dict.fromkeys(Queue.values, 0) | dict(waiting.values_list("queue").annotate(Count("pk")))


def _unserved() -> set[str]:
    return set(Queue.values).difference(*(worker.queues for worker in live_workers()))
