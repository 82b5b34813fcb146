"""Writes a backup while the site runs."""

import io
import json
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from django.core.files.storage import default_storage
from django.db.models import Model

from curator.database import snapshot
from curator.operations.archive import FILES, MANIFEST, manifest, saved_fields, saved_models, table_entry


def back_up(path: Path) -> None:
    """`path` appears only when it is whole, and only its owner can read it."""
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=".backup-") as folder:
        draft = Path(folder) / "draft"
        draft.touch(mode=0o600)
        with ZipFile(draft, "w", ZIP_DEFLATED, compresslevel=1) as archive:
            archive.writestr(MANIFEST, json.dumps(manifest(), indent=1))
            with snapshot():
                for model in saved_models():
                    _write_table(archive, model)
            for name in _stored_files(""):
                _write_file(archive, name)
        draft.replace(path)


def _write_table(archive: ZipFile, model: type[Model]) -> None:
    rows = model._base_manager.order_by("pk").values_list(*[field.attname for field in saved_fields(model)])
    encode = json.JSONEncoder(default=str, separators=(",", ":")).encode  # `str` keeps microseconds.
    with io.TextIOWrapper(archive.open(table_entry(model), "w", force_zip64=True), "ascii") as entry:
        entry.writelines(f"{encode(row)}\n" for row in rows.iterator(1000))


def _write_file(archive: ZipFile, name: str) -> None:
    with (
        suppress(FileNotFoundError),  # A job that has just ended deletes its upload.
        default_storage.open(name) as source,
        archive.open(FILES + name, "w", force_zip64=True) as entry,
    ):
        shutil.copyfileobj(source, entry)


def _stored_files(prefix: str) -> Iterator[str]:
    with suppress(FileNotFoundError):
        folders, files = default_storage.listdir(prefix)
        yield from (prefix + name for name in files)
        for folder in folders:
            yield from _stored_files(f"{prefix}{folder}/")
