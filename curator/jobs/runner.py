"""Claim chunks and run their steps."""

import logging
import uuid

from django.db import InterfaceError, OperationalError, connection
from django.utils.module_loading import import_string

from curator.jobs import leases, turns
from curator.jobs.models import Queue
from curator.jobs.run import Interrupted, Run, stopping
from curator.jobs.steps import JobError

logger = logging.getLogger(__name__)
holders: set[uuid.UUID | None] = set()  # The leases that this process's heartbeat renews.


def run_next(queue: str) -> bool:
    """Run one chunk, if the queue has any."""
    with turns.turn():
        chunk = None if stopping.is_set() else leases.claim(queue)
        if chunk is None:
            return False
        holders.add(chunk.holder)
        try:
            _attempt(Run(chunk))
        finally:
            holders.discard(chunk.holder)
    return True


def drain() -> None:
    """Do all waiting work in this process, as a worker would."""
    while any([run_next(queue) for queue in Queue]):  # noqa: C419 (every queue gets its turn)
        pass


def _attempt(run: Run) -> None:
    try:
        import_string(run.chunk.step).perform(run, run.chunk.arguments)
        if not run.finished:
            run.save(last=True)
    except Interrupted:
        logger.info("%s was interrupted", run.chunk)
        leases.give_back(run.held)
    except JobError as error:
        logger.warning("%s failed: %s", run.chunk, error)
        leases.give_up(run.held, str(error), final=True)
    except Exception as error:
        logger.exception("%s failed on attempt %d", run.chunk, run.attempt)
        if isinstance(error, InterfaceError | OperationalError):
            connection.close_if_unusable_or_obsolete()
        leases.give_up(run.held, describe(error))


def describe(error: Exception) -> str:
    """For the user, who is shown no paths or SQL. The log has the rest."""
    if isinstance(error, OSError) and error.strerror:
        return f"The worker could not read or write a file: {error.strerror}. Check its disk, then retry."
    return f"The worker met an unexpected {type(error).__name__}. Its log has the details."
