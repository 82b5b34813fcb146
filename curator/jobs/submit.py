"""Start a job."""

import hashlib
import json
import logging
from collections.abc import Sequence
from functools import partial
from typing import Any

from django.core.exceptions import ValidationError
from django.core.files import File
from django.db import IntegrityError, transaction

from curator.accounts.models import Collection, User
from curator.database import storable
from curator.errors import Conflict
from curator.jobs.broker import wake
from curator.jobs.models import Chunk, Job, Upload
from curator.jobs.run import enqueue
from curator.jobs.uploads import display_name, remove_file, store_file

LONGEST_KEY = 255
LONGEST_TITLE = 300

logger = logging.getLogger(__name__)


def submit(
    kind: Job.Kind,
    title: str,
    collection: Collection | None,
    user: User | None,
    first: Chunk,
    *,
    files: Sequence["File[Any]"] = (),
    idempotency_key: str = "",
    **progress: int,
) -> Job:
    """Create a job with its first chunk, or return the one that this key created before."""
    if len(idempotency_key) > LONGEST_KEY or not idempotency_key.isprintable():
        raise ValidationError(f"An idempotency key has at most {LONGEST_KEY} printable characters.")
    job = Job(
        kind=kind,
        title=storable(title if len(title) <= LONGEST_TITLE else title[: LONGEST_TITLE - 1] + "…"),
        collection=collection,
        created_by=user,
        idempotency_key=idempotency_key,
        input_total=sum(file.size for file in files),
    )
    for name, amount in progress.items():
        setattr(job, name, amount)
    if idempotency_key:
        job.request_digest = _digest(job, first, files)
    if earlier := _earlier(job):
        return earlier
    try:
        _create(job, first, files)
    except IntegrityError:
        if earlier := _earlier(job):  # The same request, sent twice at once.
            return earlier
        raise
    logger.info("%s queued: %s", job, kind)
    return job


def _create(job: Job, first: Chunk, files: Sequence["File[Any]"]) -> None:
    uploads = []
    try:
        for file in files:
            uploads.append(Upload(job=job, name=display_name(file), file=store_file("uploads", file)))
        with transaction.atomic():
            job.save()
            Upload.objects.bulk_create(uploads)
            enqueue(job, [first])
            transaction.on_commit(partial(wake, first.queue))
    except Exception:
        for upload in uploads:
            remove_file(upload.file.name or "")
        raise


def _digest(job: Job, first: Chunk, files: Sequence["File[Any]"]) -> str:
    request = [job.collection_id, first.step, first.arguments, [file.size for file in files]]
    digest = hashlib.sha256(json.dumps(request).encode())
    for file in files:
        for block in file.chunks():
            digest.update(block)
    return digest.hexdigest()


def _earlier(job: Job) -> Job | None:
    if not job.idempotency_key:
        return None
    earlier = Job.objects.filter(created_by=job.created_by, idempotency_key=job.idempotency_key).first()
    if earlier and earlier.request_digest != job.request_digest:
        raise Conflict("This idempotency key was used for a different request. Send a new key.")
    return earlier
