import errno
from datetime import timedelta

import pytest
from django.core.exceptions import ValidationError
from django.core.files.storage import FileSystemStorage, default_storage
from django.utils import timezone

from curator.errors import Conflict
from curator.jobs import leases, worker
from curator.jobs.control import cancel, expire_old_jobs, retry
from curator.jobs.models import Chunk, Job, Upload, Worker
from curator.jobs.progress import no_worker, progress, queue_depths
from curator.jobs.run import Interrupted, Run
from curator.jobs.runner import run_next
from curator.jobs.steps import JobError, step
from curator.jobs.submit import submit
from tests.pipeline import finished
from tests.word_model import file


@pytest.fixture
def start(collection, lead):
    return lambda first, **options: submit(Job.Kind.IMPORT, "Test", collection, lead, first, **options)


@step()
def fan_out(run, parts):
    run.count(total=parts)
    run.add(one.chunk() for _ in range(parts))


@step()
def one(run):
    run.count(done=1)


@step()
def broken(run, known):
    run.count(done=1)
    raise JobError("Fix the input.") if known else KeyError("/a/private/path")


def expire_leases():
    Chunk.objects.update(lease_until=timezone.now() - timedelta(seconds=5))
    leases.reclaim_expired()


def test_a_small_job_is_not_starved_behind_a_huge_one(start):
    huge = start(fan_out.chunk(100))
    run_next("default")
    small = start(fan_out.chunk(2))
    for _ in range(6):
        run_next("default")
    assert [Job.objects.get(pk=job.pk).state for job in (small, huge)] == ["succeeded", "running"]


def test_a_cancelled_job_stores_nothing_more_and_a_retry_finishes_it(start):
    job = start(fan_out.chunk(3))
    run_next("default")
    run = Run(leases.claim("default"))
    cancel(job)
    run.count(done=1)
    with pytest.raises(Interrupted):
        run.save(last=True)
    leases.give_back(run.held)
    assert (finished(job).state, job.done, queue_depths()["default"]) == ("cancelled", 0, 0)
    retry(job)
    assert (finished(job).state, job.done) == ("succeeded", 3)
    for action in (cancel, retry):
        with pytest.raises(Conflict):
            action(job)


def test_a_worker_that_lost_its_lease_cannot_commit(start):
    job = start(one.chunk())
    late = Run(leases.claim("default"))
    assert leases.claim("default") is None
    leases.reclaim_expired()
    assert late.held.exists()
    expire_leases()
    second = Run(leases.claim("default"))
    late.count(done=1)
    with pytest.raises(Interrupted):
        late.save(last=True)
    second.save(last=True)
    assert (finished(job).state, job.done, second.attempt) == ("succeeded", 0, 2)


def test_a_chunk_that_keeps_losing_its_worker_fails_the_job(start):
    job = start(one.chunk())
    for _ in range(leases.MAX_ATTEMPTS):
        assert leases.claim("default")
        expire_leases()
    assert (finished(job).state, job.done) == ("failed", 0)
    assert "worker stopped" in job.error
    retry(job)
    assert (finished(job).state, job.error) == ("succeeded", "")


def test_a_failure_is_logged_under_its_job_and_shown_without_its_details(start, caplog):
    job = finished(start(broken.chunk(known=False)))
    assert (job.state, job.done, job.chunks.get().attempt) == ("failed", 0, leases.MAX_ATTEMPTS)
    assert "KeyError" in job.error
    assert "private" not in job.error
    assert f"job {job.pk} chunk" in caplog.text
    known = finished(start(broken.chunk(known=True)))
    assert (known.error, known.chunks.get().attempt) == ("Fix the input.", 1)


def test_an_idempotency_key_makes_a_repeat_harmless(start):
    first = start(one.chunk(), files=[file(b"a")], idempotency_key="k")
    assert start(one.chunk(), files=[file(b"a")], idempotency_key="k") == first
    with pytest.raises(Conflict):
        start(one.chunk(), files=[file(b"b")], idempotency_key="k")
    assert (Job.objects.count(), Upload.objects.get().file.read()) == (1, b"a")


def test_a_failed_write_leaves_no_job_and_no_file(start, monkeypatch, settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path
    save = FileSystemStorage._save

    def full_at_the_second(self, name, content):
        save(self, name, content)
        if content.name == "second":
            raise OSError(errno.ENOSPC, "No space left on device")
        return name

    monkeypatch.setattr(FileSystemStorage, "_save", full_at_the_second)
    with pytest.raises(ValidationError, match="could not store second: No space left"):
        start(one.chunk(), files=[file(b"a", "first"), file(b"b", "second")])
    assert (Job.objects.count(), default_storage.listdir("uploads")[1]) == (0, [])


def test_a_waiting_job_says_when_no_worker_serves_its_queue(start):
    job = start(one.chunk())
    assert progress(job).no_worker
    worker.beat(["model"])
    assert progress(job).no_worker
    worker.beat(["default", "model"])
    assert (progress(job).no_worker, no_worker(), queue_depths()) == (
        False,
        False,
        {"default": 1, "model": 0},
    )
    Worker.objects.update(seen_at=timezone.now() - timedelta(minutes=1))
    assert progress(job).no_worker


def test_the_total_is_estimated_while_the_input_is_being_read(start):
    job = start(one.chunk(), done=100, total=200, input_done=25, input_total=100)
    job.started_at = timezone.now() - timedelta(seconds=100)
    shown = progress(job)
    assert (shown.reading, shown.total, shown.fraction) == (True, 800, 0.125)
    assert (shown.rate, shown.seconds_left) == pytest.approx((1, 700), rel=0.2)


def test_a_failed_jobs_input_is_not_kept_for_ever(start):
    job = finished(start(broken.chunk(known=True), files=[file(b"a")]))
    expire_old_jobs()
    assert job.uploads.exists()
    Job.objects.update(finished_at=timezone.now() - timedelta(days=31))
    expire_old_jobs()
    assert not job.uploads.exists()
    with pytest.raises(Conflict, match="Submit it again"):
        retry(job)
