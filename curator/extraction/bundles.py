"""The models that an administrator can choose between."""

import shutil
import tarfile
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from lzma import LZMAError
from pathlib import Path, PurePosixPath
from typing import IO, Any, NamedTuple

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.files import File
from django.db import IntegrityError, transaction

from cid_model.bundle import SHIPPED_RELATIONS, BundleError, Manifest, read_manifest
from cid_model.extractor import SYSTEMS
from cid_model.formats.limits import MAX_FILE_BYTES, MB
from curator.accounts.models import User
from curator.extraction.models import Bundle
from curator.jobs.uploads import local_copy, remove_file, store_file

MOST_FILES = 200
LONGEST_NAME = 200
_DAMAGED = (tarfile.TarError, zipfile.BadZipFile, zlib.error, LZMAError, EOFError, RuntimeError, OSError)


class ModelInfo(NamedTuple):
    name: str
    system: str
    threshold: float
    figures: dict[str, Any]
    bundle: Bundle | None  # None for the shipped model.


def active_bundle() -> Bundle | None:
    return Bundle.objects.filter(active=True).first()


def shipped_model() -> ModelInfo:
    manifest = _shipped_manifest(bundle_folder(None))
    return ModelInfo(manifest.name, manifest.system, manifest.threshold, manifest.figures, None)


_shipped_manifest = cache(read_manifest)


def current_model() -> ModelInfo:
    bundle = active_bundle()
    if bundle is None:
        return shipped_model()
    return ModelInfo(bundle.name, bundle.system, bundle.threshold, bundle.figures, bundle)


@transaction.atomic
def switch_to(bundle: Bundle | None) -> None:
    """Workers use it from their next chunk. Stored predictions and decisions stay as they are."""
    list(Bundle.objects.select_for_update().order_by("pk"))
    Bundle.objects.update(active=False)
    if bundle:
        Bundle.objects.filter(pk=bundle.pk).update(active=True)


def add_bundle(user: User, file: "File[Any]") -> Bundle:
    """Check a zip or tar archive of a bundle's folder, and keep it. Nothing in it is run or unpickled."""
    stored = store_file("bundles", file)
    try:
        with tempfile.TemporaryDirectory(dir=settings.DATA_DIR) as folder:
            file.seek(0)
            _unpack(file, Path(folder))
            manifest = _checked_manifest(Path(folder))
        with transaction.atomic():
            return Bundle.objects.create(
                name=manifest.name,
                system=manifest.system,
                threshold=manifest.threshold,
                figures=manifest.figures,
                file=stored,
                added_by=user,
            )
    except (BundleError, IntegrityError) as error:
        remove_file(stored)
        cause = (
            str(error).replace(folder, "This archive") if isinstance(error, BundleError) else _taken(manifest)
        )
        raise ValidationError(cause) from error


def bundle_folder(bundle: Bundle | None) -> Path:
    """Where this host has the bundle's files."""
    if bundle is None:
        return Path(settings.MODEL_DIR or SHIPPED_RELATIONS)
    archive = local_copy(bundle.file.name or "")
    folder = archive.with_suffix(".files")
    if not folder.exists():
        scratch = Path(tempfile.mkdtemp(dir=archive.parent))
        try:
            with archive.open("rb") as stream:
                _unpack(stream, scratch)
            with suppress(OSError):  # Another worker on this host was first.
                scratch.rename(folder)
        finally:
            shutil.rmtree(scratch, ignore_errors=True)
    return folder


def _taken(manifest: Manifest) -> str:
    return f"There is a model named {manifest.name} already. Give this one another name in its manifest."


def _checked_manifest(folder: Path) -> Manifest:
    manifest = read_manifest(folder)
    name: object = manifest.name
    if not (isinstance(name, str) and name.isprintable() and 0 < len(name) <= LONGEST_NAME):
        raise BundleError(f"A model's name has 1 to {LONGEST_NAME} printable characters.")
    if str(manifest.system) not in SYSTEMS:
        raise BundleError(f"This bundle is a {manifest.system}, not a relation model.")
    threshold: object = manifest.threshold
    if not (
        isinstance(threshold, int | float) and 0 <= threshold <= 1 and isinstance(manifest.figures, dict)
    ):
        raise BundleError("The manifest needs a threshold between 0 and 1, and a table of figures.")
    if name == shipped_model().name:
        raise BundleError(_taken(manifest))
    return manifest


def _unpack(archive: IO[bytes], folder: Path) -> None:
    """A bundle is flat, so only each file's own name is used: no path in the archive is ever followed."""
    room = 2 * MAX_FILE_BYTES
    try:
        for number, (path, size, content) in enumerate(_members(archive)):
            room -= size
            if room < 0 or number >= MOST_FILES:
                raise BundleError(
                    f"A bundle has at most {MOST_FILES} files and {2 * MAX_FILE_BYTES // MB:,} MB."
                )
            name = PurePosixPath(path.replace("\\", "/")).name
            if content is None or not name or name.startswith("."):
                continue
            if (folder / name).exists():
                raise BundleError(f"The archive has two files named {name}. Pack one bundle's folder.")
            with (folder / name).open("wb") as target:
                shutil.copyfileobj(content, target)
    except _DAMAGED as error:
        raise BundleError("This is not a whole zip or tar archive of a model's folder.") from error


def _members(archive: IO[bytes]) -> Iterator[tuple[str, int, IO[bytes] | None]]:
    is_zip = archive.read(2) == b"PK"
    archive.seek(0)
    if is_zip:
        with zipfile.ZipFile(archive) as zipped:
            for info in zipped.infolist():
                yield info.filename, info.file_size, None if info.is_dir() else zipped.open(info)
    else:
        with tarfile.open(fileobj=archive) as tar:
            for member in tar:
                yield member.name, member.size, tar.extractfile(member) if member.isfile() else None
