"""The models in a worker's memory. Each is loaded once; only a worker ever calls these."""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from celery.signals import worker_ready
from django.conf import settings
from django.db import connection

from cid_model.bundle import BundleError
from cid_model.extractor import Extractor, load_extractor
from cid_model.knowledge.mesh import Mesh
from curator.extraction.bundles import active_bundle, bundle_folder
from curator.extraction.models import Bundle
from curator.jobs import turns
from curator.jobs.models import Queue
from curator.jobs.runner import describe
from curator.jobs.steps import JobError
from curator.jobs.worker import announce_device, my_queues
from curator.knowledge.vocabulary import current_mesh

if TYPE_CHECKING:
    from cid_model.entities.annotator import Annotator

logger = logging.getLogger(__name__)


@lru_cache(maxsize=2)  # The current one, and one on trial.
def extractor(bundle: Bundle | None, mesh: Mesh) -> Extractor:
    with _loading("model"):
        model = load_extractor(bundle_folder(bundle), settings.MODEL_DEVICE, mesh)
    logger.info("Loaded %s on %s", model.name, model.device)
    announce_device(str(model.device))
    return model


@lru_cache(maxsize=1)
def annotator(mesh: Mesh) -> "Annotator":
    from cid_model.entities.annotator import Annotator

    with _loading("tagger"):
        return Annotator.load(device=settings.MODEL_DEVICE, mesh=mesh)


@contextmanager
def _loading(what: str) -> Iterator[None]:
    """No article is to blame for these faults, so the chunk fails without being split."""
    try:
        yield
    except Exception as error:
        logger.exception("Could not load the %s", what)
        cause = str(error) if isinstance(error, BundleError | ImportError) else describe(error)
        raise JobError(f"The worker could not load the {what}. {cause}") from error


def _warm_up() -> None:
    try:
        with turns.turn():
            extractor(active_bundle(), current_mesh())
    except Exception as error:  # The first job that needs it will fail with the cause.
        logger.warning("No model is loaded yet: %s", error)
    finally:
        connection.close()


@worker_ready.connect  # type: ignore[untyped-decorator]
def _start(**_: Any) -> None:
    if Queue.MODEL in my_queues():
        threading.Thread(target=_warm_up, name="warm-up", daemon=True).start()
