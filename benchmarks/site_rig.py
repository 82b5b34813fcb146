"""The real site on a fresh database, a signed-in client, and meters for CPU time and memory."""

import re
import threading
import time
import uuid
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import psutil
import psycopg2
import requests

from cid_model import bundle
from tests.services import Postgres, Redis, wait_until
from tests.site import PASSWORD, Site


@dataclass
class Usage:
    cpu: float = 0  # Seconds: the site's, the workers', the database's and the broker's.
    wall: float = 0
    megabytes: float = 0  # The peak resident memory of the largest of the app's processes.


class Rig:
    def __init__(self, site, service_pids):
        self.site, self.service_pids = site, service_pids

    def _processes(self, roots):
        return [
            p for pid in roots for p in (psutil.Process(pid), *psutil.Process(pid).children(recursive=True))
        ]

    def app_processes(self):
        return self._processes(process.pid for process in self.site.processes)

    def cpu(self):
        total = 0
        for process in self.app_processes() + self._processes(self.service_pids):
            with suppress(psutil.NoSuchProcess):
                total += sum(process.cpu_times()[:4])  # Its own, and that of its children that have ended.
        return total

    @contextmanager
    def metered(self):
        usage, processes, ended = Usage(), self.app_processes(), threading.Event()

        def watch():
            while not ended.wait(0.1):
                usage.megabytes = max(usage.megabytes, *(p.memory_info().rss / 1e6 for p in processes))

        threading.Thread(target=watch, daemon=True).start()
        cpu, started = self.cpu(), time.perf_counter()
        try:
            yield usage
        finally:
            ended.set()
        usage.wall, usage.cpu = time.perf_counter() - started, self.cpu() - cpu

    @contextmanager
    def worker(self, queues, **environment):
        worker = self.site.spawn("worker", f"--queues={queues}", **environment)
        wait_until(lambda: f":{worker.pid} is ready" in self.site.log, "a worker")
        yield worker
        self.site.kill(worker)

    def sql(self, statement):
        with closing(psycopg2.connect(self.site.env["DATABASE_URL"])) as connection:
            connection.autocommit = True
            cursor = connection.cursor()
            cursor.execute(statement)
            return cursor.description and cursor.fetchone()[0]

    def settle(self):
        """Do now what autovacuum would do within minutes, so that it is no part of the next figure."""
        if self.service_pids:
            self.sql("VACUUM ANALYZE")
            self.sql("CHECKPOINT")


@contextmanager
def running(folder, sqlite):
    with bundle.writing(folder / "random", bundle.Manifest("random", "random", {})):
        pass
    environment = {
        "DJANGO_SETTINGS_MODULE": "benchmarks.site_settings",
        "PYTHONPATH": str(Path(__file__).parents[1]),
        "CURATOR_MODEL_DIR": str(folder / "random"),
    }
    with ExitStack() as stack:
        pids = []
        if not sqlite:
            postgres, redis = stack.enter_context(Postgres()), stack.enter_context(Redis())
            environment |= {"DATABASE_URL": postgres.new_database(), "CELERY_BROKER_URL": redis.url}
            pids = [int((postgres.folder / "data/postmaster.pid").read_text().split()[0]), redis.process.pid]
        site = Site(folder, **environment)
        stack.callback(site.kill)
        try:
            yield Rig(site.start("--no-worker"), pids)
        except Exception:
            print(site.log[-5000:])
            raise


class Reviewer(requests.Session):
    """Sends what the review page sends."""

    def __init__(self, site, username):
        super().__init__()
        self.base, self.trust_env, self.requests = site.url, False, 0
        self.get("/sign-in/")
        self.post("/sign-in/", {"username": username, "password": PASSWORD})

    def request(self, method, url, **options):
        self.headers["X-CSRFToken"] = self.cookies.get("csrftoken", "")
        response = super().request(method, self.base + url, **options)
        response.raise_for_status()
        self.requests += 1 + len(response.history)
        return response

    def start(self, collection):
        self.page = self.post(f"/collections/{collection}/next/")

    def go_on(self):
        """Finish the article and open the next, which takes a redirect."""
        self.page = self.post(self.page.url.removeprefix(self.base) + "step/", {"step": "done"})

    def pairs(self):
        return re.findall(r'id="pair-(\d+)"[^>]*data-prediction="(\d*)"', self.page.text)

    def decide(self, candidate, prediction):
        form = {"action": "decide", "verdict": "accept", "prediction": prediction, "seen": 0}
        self.post(f"/candidates/{candidate}/decide/", form | {"key": uuid.uuid4().hex})
