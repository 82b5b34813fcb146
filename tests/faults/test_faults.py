"""Each fault strikes in the middle of a job, which must end as an undisturbed one does."""

import os
import re
import signal
from contextlib import suppress

import psycopg2
import pytest
import requests

from tests.faults.conftest import quick_model_settings
from tests.services import wait_until
from tests.word_model import KIDNEY, SEIZURES, document, pubtator

ARTICLES = 150
RECOVERY_SECONDS = 120


class Import:
    def __init__(self, api, articles=ARTICLES, odd=()):
        self.api, self.articles = api, articles
        self.collection = api.new_collection()
        self.job = api.upload(self.collection, pubtator(*odd, *map(document, range(1, articles + 1))))
        self.acknowledged = []

    def status(self):
        with suppress(requests.RequestException):
            response = self.api.get(f"jobs/{self.job}/")
            return response.ok and response.json()

    def under_way(self):
        wait_until(lambda: self.status()["progress"]["done"], "the first scores")
        return self

    def candidates(self):
        return self.api.every(f"collections/{self.collection}/candidates/")

    def decide(self, candidate):
        """As a careful client does: repeat the same request until it is acknowledged."""

        def acknowledged():
            with suppress(requests.RequestException):
                response = self.api.post(
                    f"candidates/{candidate['id']}/decisions/",
                    json={"verdict": "reject"},
                    headers={"Idempotency-Key": f"reject-{candidate['id']}"},
                )
                return response.status_code == 201 and response.json()["id"]

        return wait_until(acknowledged, "an acknowledgement")

    def decide_some(self):
        """Rejections, since an acceptance is knowledge that would change later scores."""
        self.decided = self.candidates()[:3]
        self.acknowledged = [self.decide(candidate) for candidate in self.decided]
        assert self.status()["state"] == "running"
        return self

    def ended(self, meanwhile=lambda: None):
        def end():
            meanwhile()
            return (job := self.status()) and job["finished_at"] and job

        return wait_until(end, "the end of the job", RECOVERY_SECONDS)

    def check(self, state="succeeded"):
        job = self.ended()
        assert (job["state"], job["progress"]["done"]) == (state, self.articles), job
        scores = [
            (c["pmid"], c["disease_id"], c["score"]) for c in self.candidates() if c["pmid"] <= self.articles
        ]
        expected = [
            (n, *pair) for n in range(1, self.articles + 1) for pair in ((KIDNEY, 0.7), (SEIZURES, 0.2))
        ]
        assert sorted(scores) == expected
        if self.acknowledged:
            assert [self.decide(candidate) for candidate in self.decided] == self.acknowledged
            decisions = self.api.every(f"collections/{self.collection}/decisions/")
            assert [decision["id"] for decision in decisions] == self.acknowledged
        return job

    def report(self):
        return self.api.every(f"jobs/{self.job}/report/")


def query(cluster, sql, *parameters):
    connection = psycopg2.connect(cluster.site.env["DATABASE_URL"])
    try:
        cursor = connection.cursor()
        cursor.execute(sql, parameters)
        return cursor.fetchone()[0]
    finally:
        connection.close()


def with_both_workers_busy(cluster):
    work = Import(cluster.api, 300).under_way().decide_some()
    busy = "SELECT count(*) FROM jobs_chunk WHERE job_id = %s AND queue = 'model' AND state = 'running'"
    wait_until(lambda: query(cluster, busy, work.job) == 2, "both workers to hold a chunk")
    return work


@pytest.fixture(autouse=True)
def _nothing_is_scored_twice(request):
    cluster = request.getfixturevalue("cluster") if "cluster" in request.fixturenames else None
    yield
    if cluster:
        assert not query(cluster, "SELECT count(*) - count(DISTINCT candidate_id) FROM extraction_prediction")


def test_a_worker_is_killed_in_mid_chunk(cluster):
    work = with_both_workers_busy(cluster)
    cluster.site.kill(cluster.workers[0])
    work.check()


def test_a_frozen_worker_wakes_after_its_chunk_was_given_to_another(cluster):
    work = with_both_workers_busy(cluster)
    frozen = cluster.workers[0]
    os.kill(frozen.pid, signal.SIGSTOP)
    try:
        work.ended()
    finally:
        os.kill(frozen.pid, signal.SIGCONT)
    Import(cluster.api, 20).check()
    work.check()


@pytest.mark.parametrize("asked", [1, 2], ids=["one", "both"])
def test_a_worker_that_is_asked_to_stop_hands_its_work_over(cluster, asked):
    """As a rule a message has started one of the two, and its heartbeat the other."""
    work = with_both_workers_busy(cluster)
    for worker in cluster.workers[:asked]:
        worker.terminate()
    assert [worker.wait(60) for worker in cluster.workers[:asked]] == [0] * asked
    if asked == 2:  # Otherwise the one that is left must finish the job.
        cluster.await_workers()
    work.check()
    assert not re.search(rf"job {work.job} chunk \d+ lost", cluster.site.log)


def test_every_idle_worker_joins_a_job_without_a_message(cluster):
    """A message can go to a worker that is busy already, and so never reach the idle one."""
    cluster.redis.stop()
    try:
        with_both_workers_busy(cluster).check()
    finally:
        cluster.redis.start()


def test_a_message_starts_a_job_without_a_heartbeat(new_site, tmp_path):
    beat_once = (
        "from curator.jobs import worker; worker.BEAT_SECONDS = 3600\n"
        "from django.core.management import call_command; call_command('worker')"
    )
    with new_site(**quick_model_settings(tmp_path)) as site:
        api = site.start("--no-worker", "--processes=1").add_user("lead")
        site.spawn("shell", "--command", beat_once)
        for _ in range(2):  # The one beat may find the first.
            Import(api, 5).check()


def test_redis_is_flushed_and_restarted(cluster):
    running = Import(cluster.api).under_way().decide_some()
    cluster.redis.flush()
    cluster.redis.stop()
    running.check()
    unannounced = Import(cluster.api, 20)
    cluster.redis.start()
    unannounced.check()
    Import(cluster.api, 20).check()
    wait_until(lambda: not cluster.redis.client.exists("default", "model"), "messages to be taken again")


def test_postgresql_is_restarted(cluster):
    work = Import(cluster.api).under_way().decide_some()
    cluster.postgres.restart()
    work.check()


def test_every_message_is_delivered_again_and_again(cluster):
    work = Import(cluster.api)
    cluster.site.shell(
        "from curator.jobs.broker import wake\nfor queue in ['default', 'model'] * 50: wake(queue)"
    )
    assert work.check()["counts"] == {"articles": ARTICLES, "mentions": 4 * ARTICLES}


def test_one_file_is_imported_twice_at_once(cluster):
    first = Import(cluster.api)
    content = pubtator(*map(document, range(1000, 4000)))
    jobs = [cluster.api.upload(first.collection, content) for _ in range(2)]

    def counts():
        return [cluster.api.get(f"jobs/{job}/").json()["counts"] for job in jobs]

    wait_until(lambda: all(c.get("articles", 0) + c.get("duplicates", 0) == 3000 for c in counts()), "both")
    for job in jobs:
        cluster.api.post(f"jobs/{job}/cancel/")  # One that found only duplicates has ended already.
    assert sum(c.get("articles", 0) for c in counts()) == 3000
    assert query(cluster, "SELECT count(*) FROM corpus_article WHERE job_id IN %s", tuple(jobs)) == 3000
    first.check()


def test_a_file_cannot_be_written(cluster):
    collection = cluster.api.new_collection()
    uploads = cluster.site.data_dir / "files" / "uploads"
    uploads.mkdir(parents=True, exist_ok=True)
    uploads.rename(uploads.with_name("aside"))
    uploads.write_text("A file where the folder should be, since root may write to any folder.")
    try:
        response = cluster.api.post(
            f"collections/{collection}/imports/", files={"file": pubtator(document(1))}
        )
    finally:
        uploads.unlink()
        uploads.with_name("aside").rename(uploads)
    assert not response.ok
    assert "could not store" in response.text
    assert cluster.api.every(f"collections/{collection}/jobs/") == []
    Import(cluster.api, 20).check()


def test_an_article_always_raises(cluster):
    work = Import(cluster.api, 30, odd=[document(999, abstract="It always raises.")])
    assert "could not be scored" in work.check("failed")["error"]
    assert [line["document_id"] for line in work.report()] == ["999"]


def test_an_article_kills_every_worker_that_scores_it(cluster):
    work = Import(cluster.api, 30, odd=[document(999, abstract="It kills the worker.")])
    work.ended(meanwhile=cluster.keep_two_workers)
    work.check("failed")
    assert [line["document_id"] for line in work.report()] == ["999"]


def test_a_small_job_overtakes_a_huge_one_and_a_cancelled_job_stops(cluster):
    huge = Import(cluster.api, 20_000).under_way()
    Import(cluster.api, 20).check()
    cancelled = cluster.api.post(f"jobs/{huge.job}/cancel/").json()
    assert cancelled["state"] == "cancelled"
    busy = "SELECT count(*) FROM jobs_chunk WHERE job_id = %s AND state = 'running'"
    wait_until(lambda: not query(cluster, busy, huge.job), "the workers to let go", 30)
    scored = query(cluster, "SELECT count(*) FROM corpus_article WHERE job_id = %s AND scored", huge.job)
    assert scored == cancelled["progress"]["done"] < 5000


def test_the_whole_site_is_killed_and_started_again(new_site, tmp_path):
    with new_site(**quick_model_settings(tmp_path)) as site:
        api = site.start("--processes=1").add_user("lead")
        work = Import(api).under_way().decide_some()
        site.kill()
        site.start("--processes=1")
        work.check()
