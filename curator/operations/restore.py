"""Reads a backup into an empty database of either kind: all of it, or none."""

import json
import zlib
from itertools import islice
from pathlib import Path
from zipfile import BadZipFile, ZipFile, ZipInfo

from django.core.exceptions import SuspiciousFileOperation, ValidationError
from django.core.files import File
from django.core.files.storage import default_storage
from django.core.management import call_command
from django.core.management.color import no_style
from django.db import connection, transaction
from django.db.models import DateField, Model, UUIDField

from curator.database import insert_rows, refresh_statistics
from curator.operations.archive import FILES, MANIFEST, manifest, saved_fields, saved_models, table_entry


def restore(path: Path) -> None:
    try:
        with ZipFile(path) as archive:
            _check_manifest(archive)
            call_command("migrate", verbosity=0, interactive=False)
            _restore(archive)
    except (BadZipFile, zlib.error, SuspiciousFileOperation) as error:
        raise ValidationError(f"{path} is damaged, or is not a backup: {error}.") from error


def _check_manifest(archive: ZipFile) -> None:
    if MANIFEST not in archive.namelist():
        raise BadZipFile(f"it has no {MANIFEST}")
    theirs, ours = json.loads(archive.read(MANIFEST)), manifest()
    if any(theirs.get(key) != ours[key] for key in ("format", "migrations", "columns")):
        raise ValidationError(
            f"This backup is from CID Curator {theirs.get('version')}, whose tables differ from this "
            "version's. Restore it with that version, then upgrade."
        )


def _restore(archive: ZipFile) -> None:
    models = saved_models()
    if any(model._base_manager.exists() for model in models):
        raise ValidationError(
            "This database already holds data. Restore into a new CURATOR_DATA_DIR or an empty DATABASE_URL."
        )
    files = [entry for entry in archive.infolist() if entry.filename.startswith(FILES) and not entry.is_dir()]
    missing = [entry for entry in files if not _is_stored(entry)]
    try:
        with transaction.atomic(), connection.cursor() as cursor:
            for model in models:
                _read_table(archive, model)
            for statement in connection.ops.sequence_reset_sql(no_style(), models):
                cursor.execute(statement)
            for entry in missing:
                with archive.open(entry) as source:
                    default_storage.save(_name(entry), File(source))
    except BaseException:
        for entry in missing:
            default_storage.delete(_name(entry))
        raise
    refresh_statistics(*models)


def _read_table(archive: ZipFile, model: type[Model]) -> None:
    fields = saved_fields(model)
    as_text = [(i, field) for i, field in enumerate(fields) if isinstance(field, DateField | UUIDField)]
    with archive.open(table_entry(model)) as entry:
        while rows := [json.loads(line) for line in islice(entry, 1000)]:
            for index, field in as_text:
                for row in rows:
                    row[index] = field.get_db_prep_save(field.to_python(row[index]), connection)
            insert_rows(model, [field.attname for field in fields], rows)


def _name(entry: ZipInfo) -> str:
    return entry.filename.removeprefix(FILES)


def _is_stored(entry: ZipInfo) -> bool:
    """A move to another database may keep the data folder, and then the files are there already."""
    if not default_storage.exists(_name(entry)):
        return False
    checksum = 0
    with default_storage.open(_name(entry)) as stored:
        for chunk in stored.chunks():
            checksum = zlib.crc32(chunk, checksum)
    if checksum != entry.CRC:
        raise ValidationError(
            f"The data folder has another {_name(entry)}. Restore into a new CURATOR_DATA_DIR."
        )
    return True
