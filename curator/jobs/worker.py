"""The Celery task, and the heartbeat that renews leases and sweeps up what has stalled."""

import logging
import os
import socket
import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from typing import Any

from celery.signals import worker_ready, worker_shutdown, worker_shutting_down
from django.conf import settings
from django.db import Error, connection
from django.db.models.functions import Now
from kombu.transport.sqlalchemy import Transport

from curator.database import limit_idle_transactions
from curator.jobs import leases, runner
from curator.jobs.broker import WAKE_TASK, app
from curator.jobs.control import expire_old_jobs
from curator.jobs.models import Queue, Worker
from curator.jobs.run import stopping

BEAT_SECONDS = 3
BEATS_BETWEEN_CLEANUPS = 1200
NAME = f"{socket.gethostname()}:{os.getpid()}"

# The embedded broker is polled, by default once a second, and has no working option to change that.
Transport.polling_interval = 0.2

logger = logging.getLogger(__name__)
# Reading a file is one long chunk, so several may be under way. The model does one short chunk at a time.
_lanes = {Queue.DEFAULT.value: threading.Semaphore(3), Queue.MODEL.value: threading.Semaphore(1)}
_own_threads = ThreadPoolExecutor(app.conf.worker_concurrency, "sweep")
_stopped = threading.Event()
_about: dict[str, str] = {}


@app.task(name=WAKE_TASK)  # type: ignore[untyped-decorator]
def work(queue: str) -> None:
    if not _lanes[queue].acquire(blocking=False):
        return
    try:
        more = True
        while more:
            limit_idle_transactions(2 * settings.JOB_LEASE_SECONDS)  # The last chunk may have reconnected.
            more = runner.run_next(queue)
    except Error as error:
        logger.warning("The database is out of reach; the sweep will resume the %s queue: %s", queue, error)
    finally:
        _lanes[queue].release()
        connection.close()


def my_queues() -> list[str]:
    return [queue for queue in Queue.values if queue in app.amqp.queues.consume_from]


def announce_device(device: str) -> None:
    _about["device"] = device


def beat(queues: list[str]) -> None:
    leases.renew(runner.holders.copy())
    fields = {"queues": queues, "seen_at": Now(), **_about}
    if not Worker.objects.filter(name=NAME).update(**fields):
        Worker.objects.create(name=NAME, **fields)
    leases.reclaim_expired()


def _take_up_waiting(queues: list[str]) -> None:
    """Not by a message, which a busy worker could take and drop while this one stays idle."""
    for queue in queues:
        if _lanes[queue].acquire(blocking=False):
            _lanes[queue].release()
            if not stopping.is_set() and leases.waiting_jobs(queue).exists():
                _own_threads.submit(work, queue)


def _keep_beating(queues: list[str]) -> None:
    beats = 0
    while not _stopped.is_set():
        try:
            beat(queues)
            _take_up_waiting(queues)
            if beats % BEATS_BETWEEN_CLEANUPS == 0:
                Worker.objects.filter(seen_at__lt=Now() - timedelta(hours=1)).delete()
                expire_old_jobs()
        except Exception as error:  # Whatever happened, the next beat must come.
            logger.warning("The heartbeat failed: %r", error)
            connection.close()
        beats += 1
        _stopped.wait(BEAT_SECONDS)


@worker_ready.connect  # type: ignore[untyped-decorator]
def _start(**_: Any) -> None:
    logger.info("Worker %s is ready for %s", NAME, " and ".join(my_queues()))
    threading.Thread(target=_keep_beating, args=[my_queues()], name="heartbeat", daemon=True).start()


@worker_shutting_down.connect  # type: ignore[untyped-decorator]
def _wind_down(**_: Any) -> None:
    stopping.set()


@worker_shutdown.connect  # type: ignore[untyped-decorator]
def _stop(**_: Any) -> None:
    _own_threads.shutdown()  # Celery has waited for its threads only. Leases are renewed meanwhile.
    _stopped.set()
    Worker.objects.filter(name=NAME).delete()
