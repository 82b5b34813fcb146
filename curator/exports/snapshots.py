"""Making an export: streamed, or kept with who made it, when, and its checksum."""

import hashlib
import sys
from collections.abc import Iterable, Iterator
from tempfile import TemporaryFile
from uuid import uuid4

from django.core.exceptions import ValidationError
from django.core.files import File
from django.core.files.storage import default_storage
from django.db import transaction
from django.http import FileResponse, StreamingHttpResponse
from django.utils.http import content_disposition_header
from django.utils.text import slugify

from curator.accounts.models import Collection, User
from curator.database import insert_rows
from curator.exports.layouts import LAYOUTS, Layout
from curator.exports.models import ExportedRelation, Snapshot
from curator.exports.selection import BATCH, Accepted, Selection

PIECE = 1 << 16


def take_snapshot(
    user: User,
    collection: Collection,
    layout: str,
    *,
    new_to_ctd: bool = False,
    since: Snapshot | None = None,
) -> Snapshot:
    selection = Selection(collection, new_to_ctd, since)
    chosen = _layout(layout, selection)
    contents: list[tuple[int, str, int]] = []

    def recorded() -> Iterator[list[Accepted]]:
        for batch in selection.batches(chosen.citable):
            contents.extend((row.candidate, sys.intern(row.outcome), row.pmid or 0) for row in batch)
            yield batch

    # The file comes first, outside the transaction, so that curators never wait for it.
    with TemporaryFile() as file:
        file.writelines(_encoded(chosen.write(selection, recorded())))
        size = file.tell()
        file.seek(0)
        sha256 = hashlib.file_digest(file, "sha256").hexdigest()
        stored = default_storage.save(f"exports/{uuid4().hex}", File(file))
    with transaction.atomic():
        snapshot = Snapshot.objects.create(
            collection=collection,
            created_by=user,
            created_at=selection.made_at,
            layout=layout,
            new_to_ctd=new_to_ctd,
            since=since,
            rows=len(contents),
            size=size,
            sha256=sha256,
            file=stored,
            filename=_filename(selection, chosen),
            content_type=chosen.content_type,
        )
        for start in range(0, len(contents), BATCH):
            rows = contents[start : start + BATCH]
            insert_rows(ExportedRelation, ("candidate_id", "outcome", "pmid"), rows, snapshot_id=snapshot.pk)
    return snapshot


def download(snapshot: Snapshot) -> FileResponse:
    file = default_storage.open(str(snapshot.file.name))
    return FileResponse(
        file, as_attachment=True, filename=snapshot.filename, content_type=snapshot.content_type
    )


def stream_export(
    collection: Collection, layout: str, *, new_to_ctd: bool = False, since: Snapshot | None = None
) -> StreamingHttpResponse:
    selection = Selection(collection, new_to_ctd, since)
    chosen = _layout(layout, selection)
    pieces = _encoded(chosen.write(selection, selection.batches(chosen.citable)))
    headers = {"Content-Disposition": str(content_disposition_header(True, _filename(selection, chosen)))}
    return StreamingHttpResponse(pieces, content_type=chosen.content_type, headers=headers)


def _layout(name: str, selection: Selection) -> Layout:
    if name not in LAYOUTS:
        raise ValidationError(f"The layout is one of {', '.join(LAYOUTS)}.")
    if LAYOUTS[name].whole_only and not selection.is_whole:
        raise ValidationError("Training data always holds every settled pair. Clear the other choices.")
    return LAYOUTS[name]


def _filename(selection: Selection, layout: Layout) -> str:
    stem = slugify(selection.collection.name)[:60] or "collection"
    invented = "invented-" if selection.collection.is_demo and "invented" not in stem else ""
    return f"{invented}{stem}-{selection.made_at:%Y%m%d-%H%M%S}.{layout.extension}"


def _encoded(texts: Iterable[str]) -> Iterator[bytes]:
    """In large pieces: a server makes a system call for each."""
    piece = bytearray()
    for text in texts:
        piece += text.encode()
        if len(piece) >= PIECE:
            yield bytes(piece)
            piece.clear()
    yield bytes(piece)
