from pathlib import Path

import pytest

from tests.services import Redis, wait_until
from tests.site import Site
from tests.word_model import write_bundle

SECONDS_AN_ARTICLE = 0.05


def quick_model_settings(folder):
    return {
        "DJANGO_SETTINGS_MODULE": "tests.faults.settings",
        "PYTHONPATH": str(Path(__file__).parents[2]),
        "CURATOR_MODEL_DIR": str(write_bundle(folder / "words", seconds=SECONDS_AN_ARTICLE)),
        "JOB_LEASE_SECONDS": "8",
        "JOB_CHUNK_ARTICLES": "10",
    }


class Cluster:
    """The site and two workers, each a process of its own, on PostgreSQL and Redis."""

    def __init__(self, site, postgres, redis):
        self.site, self.postgres, self.redis = site, postgres, redis
        site.start("--no-worker", "--processes=1")
        self.api = site.add_user("lead")
        self.workers = []

    def keep_two_workers(self):
        """As a supervisor would."""
        self.workers = [worker for worker in self.workers if worker.poll() is None]
        while len(self.workers) < 2:
            self.workers.append(self.site.spawn("worker"))

    def await_workers(self):
        self.keep_two_workers()
        wait_until(lambda: all(f":{w.pid} is ready" in self.site.log for w in self.workers), "two workers")


@pytest.fixture(scope="module")
def _cluster(postgres, tmp_path_factory):
    folder = tmp_path_factory.mktemp("faults")
    with Redis() as redis:
        services = {"DATABASE_URL": postgres.new_database(), "CELERY_BROKER_URL": redis.url}
        with Site(folder, **services, **quick_model_settings(folder)) as site:
            yield Cluster(site, postgres, redis)


@pytest.fixture
def cluster(_cluster):
    _cluster.await_workers()
    yield _cluster
    print(_cluster.site.log[-10_000:])  # pytest shows it when the test has failed.
