"""Throwaway PostgreSQL and Redis servers, which a test may stop and start."""

import os
import shutil
import socket
import subprocess
import tempfile
import time
from itertools import count
from pathlib import Path

import psycopg2
import pytest
import redis


def unavailable(reason):
    """Skip the test, or fail it where every service is supposed to be installed."""
    if os.environ.get("CID_REQUIRE_SERVICES"):
        pytest.fail(reason, pytrace=False)
    pytest.skip(reason)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def wait_until(condition, what, timeout=120):
    """Return the condition's first true value."""
    deadline = time.monotonic() + timeout
    while not (value := condition()):
        assert time.monotonic() < deadline, f"Waited {timeout} s for {what}"
        time.sleep(0.1)
    return value


class Postgres:
    def __init__(self):
        # Debian keeps the server's programs off the PATH.
        found = shutil.which("initdb") or max(Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None)
        if not found:
            unavailable("PostgreSQL is not installed")
        self.programs = Path(found).resolve().parent
        self.port = free_port()
        self.folder = Path(tempfile.mkdtemp(prefix="cid-postgres-"))
        self.owner = "postgres" if os.geteuid() == 0 else None  # The server won't run as root.
        if self.owner:
            shutil.chown(self.folder, self.owner)
        self.numbers = count(1)
        self._run("initdb", "--username=postgres", "--auth=trust", "--encoding=UTF8", "--no-sync")

    def _run(self, program, *arguments, check=True):
        command = [self.programs / program, "-D", self.folder / "data", *arguments]
        subprocess.run(command, user=self.owner, cwd=self.folder, check=check, stdout=subprocess.DEVNULL)

    def start(self):
        options = f"-p {self.port} -h 127.0.0.1 -k {self.folder}"
        self._run("pg_ctl", "start", "--wait", "--log", self.folder / "log", "-o", options)

    def stop(self):
        """Stop as in a crash, without a checkpoint."""
        self._run("pg_ctl", "stop", "--mode=immediate", check=False)

    def restart(self):
        self.stop()
        self.start()

    def new_database(self):
        """Create an empty database and return its URL."""
        server = f"postgres://postgres@127.0.0.1:{self.port}"
        name = f"curator{next(self.numbers)}"
        connection = psycopg2.connect(f"{server}/postgres")
        connection.autocommit = True
        connection.cursor().execute(f"CREATE DATABASE {name}")
        connection.close()
        return f"{server}/{name}"

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *error):
        self.stop()
        shutil.rmtree(self.folder)


class Redis:
    """Keeps nothing on disk, so a restart loses every message."""

    def __init__(self):
        if not shutil.which("redis-server"):
            unavailable("Redis is not installed")
        self.port = free_port()
        self.url = f"redis://127.0.0.1:{self.port}/0"
        self.client = redis.Redis.from_url(self.url)

    def _answers(self):
        try:
            return self.client.ping()
        except redis.ConnectionError:
            return False

    def start(self):
        command = ["redis-server", "--port", str(self.port), "--bind", "127.0.0.1", "--save", ""]
        self.process = subprocess.Popen(command, stdout=subprocess.DEVNULL, cwd=tempfile.gettempdir())
        wait_until(self._answers, "Redis")

    def stop(self):
        self.process.kill()
        self.process.wait()

    def restart(self):
        self.stop()
        self.start()

    def flush(self):
        self.client.flushall()

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *error):
        self.stop()
