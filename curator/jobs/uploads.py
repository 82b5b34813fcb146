"""Files on their way to a worker, which may be on another host."""

import logging
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any, BinaryIO, cast

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.files import File
from django.core.files.storage import default_storage
from django.db import transaction
from django.db.models import QuerySet

from cid_model.formats.limits import MAX_FILE_BYTES, MB
from curator.database import storable
from curator.jobs.models import Upload
from curator.jobs.steps import JobError

logger = logging.getLogger(__name__)


def display_name(file: "File[Any]") -> str:
    return storable((file.name or "upload").rpartition("/")[2])[:255]


def store_file(folder: str, file: "File[Any]") -> str:
    """Save it whole or not at all, under a name of ours: the user's is only ever shown."""
    if file.size > MAX_FILE_BYTES:
        raise ValidationError(
            f"{display_name(file)} is over the limit of {MAX_FILE_BYTES // MB:,} MB a file."
        )
    name = f"{folder}/{uuid.uuid4().hex}"
    try:
        return default_storage.save(name, file)
    except OSError as error:
        logger.exception("Could not write %s", name)
        remove_file(name)
        raise ValidationError(
            f"The server could not store {display_name(file)}: {error.strerror or 'the write failed'}. "
            "Ask an administrator to check its disk, then try again."
        ) from error


def local_copy(name: str) -> Path:
    """A stored file that never changes, as a path on this host, whatever the storage is."""
    path = Path(settings.DATA_DIR) / "cache" / name
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        partial_copy = path.with_name(uuid.uuid4().hex)
        with default_storage.open(name) as source, partial_copy.open("wb") as target:
            shutil.copyfileobj(source, target)
        partial_copy.replace(path)
    return path


def remove_file(name: str) -> None:
    with suppress(OSError):  # A leftover file is no reason to fail a job.
        default_storage.delete(name)


def discard_uploads(uploads: QuerySet[Upload]) -> None:
    for upload in uploads:
        transaction.on_commit(partial(remove_file, upload.file.name or ""))
        upload.delete()


@contextmanager
def open_upload(upload: Upload) -> Iterator[BinaryIO]:
    try:
        file = default_storage.open(upload.file.name or "")
    except FileNotFoundError as error:
        raise JobError(
            f"The worker can't find {upload.name}. Give it the site's file storage, then retry the job."
        ) from error
    with file:
        yield cast(BinaryIO, file.file)
