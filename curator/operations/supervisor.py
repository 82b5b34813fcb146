"""Runs the site's processes together, restarts one that dies, and stops them all on a signal."""

import logging
import signal
import subprocess
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

logger = logging.getLogger(__name__)

# Work cut short by a kill is safe: its lease runs out and it is done again.
GRACE_SECONDS = 8
RESTART_SECONDS = 5


@dataclass
class Service:
    name: str
    command: Sequence[str]
    descriptors: Sequence[int] = ()

    def start(self) -> None:
        # A terminal signals the whole process group, and gunicorn can hang when told to stop twice.
        # The child inherits this mask, so it hears only from the supervisor.
        mask = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT, signal.SIGHUP])
        self.process = subprocess.Popen(self.command, stdin=subprocess.DEVNULL, pass_fds=self.descriptors)
        signal.pthread_sigmask(signal.SIG_SETMASK, mask)
        self.started = time.monotonic()

    def revive(self) -> None:
        if self.process.poll() is not None and time.monotonic() - self.started > RESTART_SECONDS:
            logger.error(
                "The %s ended with status %d. Starting it again.", self.name, self.process.returncode
            )
            self.start()


def supervise(services: Sequence[Service]) -> None:
    received: list[int] = []
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        if number != signal.SIGHUP or signal.getsignal(number) != signal.SIG_IGN:  # Respect nohup.
            signal.signal(number, lambda number, frame: received.append(number))
    for service in services:
        service.start()
    try:
        while not received:
            for service in services:
                service.revive()
            time.sleep(0.25)
    finally:
        _stop([service.process for service in services])


def _stop(processes: Sequence[subprocess.Popen[bytes]]) -> None:
    for process in processes:
        process.terminate()
    deadline = time.monotonic() + GRACE_SECONDS
    for process in processes:
        with suppress(subprocess.TimeoutExpired):
            process.wait(max(0, deadline - time.monotonic()))
        process.kill()
        process.wait()
