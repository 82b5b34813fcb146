"""A worker's threads take turns.

Left to the GIL, a thread that reads a file starves one that calls a database or torch: each such call
gives the GIL up and waits 5 ms to get it back, which on SQLite happens with the write lock held.
"""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

TURN_SECONDS = 1.0

_lock = threading.Lock()
_taken_at = 0.0


def _take() -> None:
    global _taken_at
    _lock.acquire()
    _taken_at = time.monotonic()


def _give() -> None:
    _lock.release()
    time.sleep(0.001)  # Locks aren't fair: without a pause this thread would take it straight back.


@contextmanager
def turn() -> Iterator[None]:
    _take()
    try:
        yield
    finally:
        _give()


@contextmanager
def waiting() -> Iterator[None]:
    """Let the others work while this step waits for the network."""
    _give()
    try:
        yield
    finally:
        _take()


def pass_if_due() -> None:
    if time.monotonic() - _taken_at > TURN_SECONDS:
        _give()
        _take()
