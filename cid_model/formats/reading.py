"""Recognise a file by its content and hand it to its reader."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import BinaryIO

from cid_model.documents import Document
from cid_model.formats import pubtator
from cid_model.formats.problems import Problem, Record, Refused
from cid_model.formats.streams import open_text


def read_records(stream: BinaryIO) -> Iterator[Record | Problem]:
    """Each record's problems, then the record. `Refused` may come after some records, if the file breaks."""
    head, text = open_text(stream)
    if not re.search(r"\|t\|", head):
        raise Refused("This is not a PubTator file.")
    yield from pubtator.read(text)


def read(stream: BinaryIO) -> Iterator[Document | Problem]:
    """`read_records` without the documents' line numbers."""
    for item in read_records(stream):
        yield item.document if isinstance(item, Record) else item


def read_documents(path: str | Path) -> Iterator[Document]:
    """A corpus's documents, repeats included, without the problems."""
    with Path(path).open("rb") as stream:
        yield from (item.document for item in read_records(stream) if isinstance(item, Record))


def without_repeats(items: Iterable[Record | Problem]) -> Iterator[Document | Problem]:
    """Keep the first record of each ID and report the others, for callers that have no database to ask."""
    seen: dict[str, tuple[int | None, int, int]] = {}
    for item in items:
        if isinstance(item, Problem):
            yield item
            continue
        line, document = item
        text, whole = hash(document.text), hash(document)
        if not document.id or document.id not in seen:
            seen[document.id] = (line, text, whole)
            yield document
            continue
        first_line, first_text, first_whole = seen[document.id]
        first = f"the record on line {first_line}" if first_line else "an earlier record"
        if whole == first_whole:
            yield Problem(line, document.id, f"An identical duplicate of {first}; read once.", "note")
        else:
            other = "annotations" if text == first_text else "text"
            yield Problem(line, document.id, f"A conflict with {first}: same ID, other {other}. Left out.")
