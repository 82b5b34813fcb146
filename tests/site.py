"""The real site in processes of its own, started as a user starts it."""

import os
import re
import signal
import subprocess
import sys
from contextlib import suppress

import requests

from tests.services import free_port, wait_until

PASSWORD = "a long test password"


class Site:
    def __init__(self, folder, program=(sys.executable, "-m", "curator"), **environment):
        """`environment` adds variables such as DATABASE_URL; without that the site runs on SQLite."""
        folder.mkdir(parents=True, exist_ok=True)
        self.folder, self.program = folder, program
        self.data_dir, self.log_path = folder / "data", folder / "site.log"
        port = free_port()
        self.url = f"http://127.0.0.1:{port}"
        self.env = {
            **os.environ,
            "DJANGO_SETTINGS_MODULE": "curator.settings",
            "CURATOR_DATA_DIR": str(self.data_dir),
            "DATABASE_URL": "",
            "OMP_NUM_THREADS": "1",
            "PORT": str(port),
            **environment,
        }
        self.processes = []

    @property
    def log(self):
        return self.log_path.read_text()

    @property
    def welcome_link(self):
        return re.search(r"http\S+/welcome/\S+", self.log).group()

    def spawn(self, *arguments, **environment):
        """Start `cid-curator ARGUMENTS` as a process group that ends with the site."""
        with self.log_path.open("a") as log:
            process = subprocess.Popen(
                [*self.program, *arguments],
                env=self.env | environment,
                cwd=self.folder,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )
        self.processes.append(process)
        return process

    def start(self, *arguments):
        self.server = self.spawn("serve", *arguments)
        wait_until(self._ready, "the site")
        return self

    def _ready(self):
        assert self.server.poll() is None, self.log
        with suppress(requests.ConnectionError):
            return requests.get(f"{self.url}/healthz", timeout=60).ok

    def kill(self, process=None):
        """Kill one process group, or all of them, without warning."""
        for target in [process] if process else list(self.processes):
            with suppress(ProcessLookupError):
                os.killpg(target.pid, signal.SIGKILL)
            target.wait()
            self.processes.remove(target)

    def manage(self, *arguments, **environment):
        """Run `cid-curator ARGUMENTS` and return what it printed."""
        command = [*self.program, *map(str, arguments)]
        env = self.env | environment
        result = subprocess.run(command, env=env, cwd=self.folder, capture_output=True, text=True)
        assert result.returncode == 0, result.stderr
        return result.stdout.strip()

    def shell(self, code):
        return self.manage("shell", "--verbosity=0", "--command", code)

    def add_user(self, username, administrator=False):
        """Create an account with PASSWORD and return an API client signed in as it."""
        create = "create_superuser" if administrator else "create_user"
        token = self.shell(
            "from curator.accounts.tokens import create_token\n"
            f"print(create_token(User.objects.{create}({username!r}, password={PASSWORD!r}), 'test'))"
        )
        return Api(self.url, token)

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.kill()
        if self.log_path.exists():
            print(self.log[-20_000:])  # pytest shows it when the test has failed.


class Api(requests.Session):
    """A session whose paths are relative to /api/v1/."""

    def __init__(self, url, token):
        super().__init__()
        self.base, self.token = f"{url}/api/v1/", token
        self.headers["Authorization"] = f"Token {token}"

    def request(self, method, url, **options):
        return super().request(method, url if "://" in url else self.base + url, **{"timeout": 120} | options)

    def new_collection(self, name="Test"):
        return self.post("collections/", json={"name": name}).json()["id"]

    def upload(self, collection, content, name="articles.pubtator"):
        """Return the job's ID."""
        response = self.post(f"collections/{collection}/imports/", files={"file": (name, content)})
        assert response.status_code == 202, response.text
        return response.json()["id"]

    def wait(self, job, timeout=300):
        """Return the job once it has ended."""

        def ended():
            body = self.get(f"jobs/{job}/").json()
            return body["state"] not in ("queued", "running") and body

        return wait_until(ended, f"job {job}", timeout)

    def every(self, url):
        """The results of all pages."""
        results = []
        while url:
            page = self.get(url).json()
            results += page["results"]
            url = page["next"]
        return results
