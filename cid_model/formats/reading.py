"""Recognise a file by its content and hand it to its reader."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import BinaryIO, TextIO

from cid_model.documents import Document
from cid_model.formats import (
    article_table,
    bioc_reader,
    citations,
    limits,
    plain,
    pubmed_xml,
    pubtator,
    xml_records,
)
from cid_model.formats.problems import PmidList, Problem, Record, Refused, quoted
from cid_model.formats.streams import WINDOWS_ENCODING, check_size, open_text

_FORMATS = (
    "PubTator, BioC, PubMed XML, MEDLINE, RIS, a table whose header names PMID, title and abstract, "
    "a list of PMIDs, or a title with its abstract below it"
)
_JSON_START = re.compile(r'[\[\s]*+\{\s*+["}]|\[\s*+\]')
_XML_START = re.compile(r"<[?!]|<(?!(?:i|b|em|su[bp])>)[A-Za-z]")  # A title may start with inline markup.

_LINE_FORMATS = (
    (pubtator.SIGNATURE, pubtator.read),
    (citations.MEDLINE_SIGNATURE, citations.read_medline),
    (citations.RIS_SIGNATURE, citations.read_ris),
)


def read_records(stream: BinaryIO) -> Iterator[Record | Problem]:
    """Each record's problems, then the record. `Refused` may come after some records, if the file breaks."""
    head, text = open_text(stream)
    items = _reader(head, text)
    if text.encoding == WINDOWS_ENCODING:
        message = (
            "The file is not UTF-8, and is read as Windows-1252. If letters look wrong, save it as UTF-8."
        )
        yield Problem(None, "", message, "note")
    found_any, in_a_row, first_cause = False, 0, ""
    for item in items:
        if isinstance(item, Record):
            found_any, in_a_row = True, 0
        else:
            in_a_row += 1
            if not first_cause and item.level == "error":
                first_cause = f" The first cause: {item}"
            if in_a_row > limits.MAX_PROBLEMS_IN_A_ROW:
                raise Refused(
                    f"Stopped after {limits.MAX_PROBLEMS_IN_A_ROW:,} problems in a row. The last: {item}"
                )
        yield item
    if not found_any:
        raise Refused(f"The file has no article that can be read.{first_cause}")


def _reader(head: str, text: TextIO) -> Iterator[Record | Problem]:
    start = head.lstrip()
    if _XML_START.match(start):
        return _xml_reader(start, text)
    if _JSON_START.match(start):
        return bioc_reader.read_json(text)
    # The format whose mark comes first wins, since an abstract may quote another's.
    sample = start[:100_000]
    marks = [
        (sample.count("\n", 0, mark.start()), index, reader)
        for index, (signature, reader) in enumerate(_LINE_FORMATS)
        if (mark := signature.search(sample))
    ]
    header = article_table.find_header(head)
    if marks and (
        header is None or min(marks)[0] < header.line - head.count("\n", 0, len(head) - len(start))
    ):
        return min(marks)[2](text)
    if "DirectEvidence" in sample and "ChemicalID" in sample:
        raise Refused("This is a CTD file, not a file of articles. Load it as CTD knowledge.")
    if header:
        return article_table.read(text, header)
    return _plain_reader(start, text)


def _xml_reader(head: str, text: TextIO) -> Iterator[Record | Problem]:
    root = xml_records.root_name(head)
    if root in ("collection", "document"):
        return bioc_reader.read_xml(text)
    if root in ("PubmedArticleSet", "PubmedBookArticleSet", *pubmed_xml.RECORDS):
        return pubmed_xml.read(text)
    if root.lower() in ("html", "head", "body") or head[:14].lower() == "<!doctype html":
        raise Refused("This is a web page, not a file of articles. Export the articles and upload that file.")
    raise Refused(f"This XML is neither BioC nor PubMed's: its root element is {quoted(root)}.")


def _plain_reader(head: str, text: TextIO) -> Iterator[Record | Problem]:
    if re.match(r"[^\t\n]*\t(?:CID\t|[0-9]+\t[0-9]+\t[^\t\n]*\t[A-Z])", head):
        raise Refused("This file has PubTator annotations, but no lines with titles and abstracts.")
    is_list = plain.is_pmid_list(head)
    if not is_list and not plain.cited_pmids(head) and not plain.is_prose(head):
        first_line = quoted(head.partition("\n")[0])
        raise Refused(f"The format is not recognised. The file starts {first_line}. Use {_FORMATS}.")
    whole = text.read(limits.MAX_RECORD_BYTES + 1)
    check_size(len(whole), limits.MAX_RECORD_BYTES, "A file of plain text")
    pmids, problems = plain.parse_pmids(whole) if is_list else (plain.cited_pmids(whole), [])
    if pmids:
        raise PmidList(pmids, problems)
    return plain.read_prose(whole)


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
