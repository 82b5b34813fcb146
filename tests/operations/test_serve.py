import os
import re
import signal
import stat
from contextlib import suppress

import psutil
import pytest
import requests

from tests.services import wait_until
from tests.word_model import document, pubtator


def workers(site):
    return [int(pid) for pid in re.findall(r"Worker \S+:(\d+) is ready", site.log)]


def has_ended(group):
    for process in psutil.process_iter(["status"]):
        with suppress(ProcessLookupError):
            if os.getpgid(process.pid) == group and process.info["status"] != psutil.STATUS_ZOMBIE:
                return False
    return True


@pytest.fixture
def site(new_site, word_model_environment):
    with new_site(**word_model_environment) as site:
        site.start()
        wait_until(lambda: workers(site), "the worker")
        yield site


def test_from_the_first_start_to_ctrl_c_and_the_second(site):
    link = site.welcome_link
    assert requests.get(link).ok
    assert {stat.S_IMODE(path.stat().st_mode) for path in site.data_dir.iterdir()} == {0o600, 0o700}
    assert requests.get(f"{site.url}/static/css/base.css").headers["Content-Encoding"] == "gzip"
    assert "DEBUG" not in requests.get(f"{site.url}/no-such-page/").text
    api = site.add_user("lead")
    site.manage("check_worker")
    api.wait(api.upload(api.new_collection(), pubtator(document(1))))

    second = site.spawn("serve")
    assert second.wait(120) == 1
    assert "Set PORT to a free port" in site.log

    os.killpg(site.server.pid, signal.SIGINT)
    assert site.server.wait(60) == 0
    wait_until(lambda: has_ended(site.server.pid), "every process to end", 30)
    assert not re.search("Traceback|ERROR|WARNING", site.log)

    site.start("--no-worker")
    assert site.log.count("/welcome/") == 1
    assert "password2" not in requests.get(link).text
    assert api.get("collections/").ok


def test_a_worker_that_dies_is_replaced_and_a_terminate_stops_all(site):
    os.kill(workers(site)[0], signal.SIGKILL)
    wait_until(lambda: len(workers(site)) == 2, "a new worker")
    site.server.terminate()
    assert site.server.wait(60) == 0
    wait_until(lambda: has_ended(site.server.pid), "every process to end", 30)
