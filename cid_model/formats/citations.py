"""The tagged formats of reference managers: MEDLINE (.nbib) and RIS."""

import re
from collections.abc import Iterable, Iterator
from typing import TextIO

from cid_model.formats import fields, limits
from cid_model.formats.drafts import Draft
from cid_model.formats.problems import Problem, Record, quoted
from cid_model.formats.streams import check_size, lines

# Text that has been through a word processor or a web page has other spaces and dashes.
_SPACE, _DASH = "[ \u00a0]", "[-\u2010-\u2015]"
MEDLINE_SIGNATURE = re.compile(f"^ {{0,4}}PMID{_SPACE}?{_DASH}{_SPACE}", re.MULTILINE)
RIS_SIGNATURE = re.compile(f"^ {{0,4}}TY{_SPACE}{{1,3}}{_DASH}{_SPACE}", re.MULTILINE)

_MEDLINE_TAG = re.compile(
    f"\ufeff? {{0,4}}([A-Z]{{4}}{_SPACE}?|[A-Z]{{2,3}}{_SPACE}{{1,3}}){_DASH}(?:{_SPACE}|$)"
)
_RIS_TAG = re.compile(f"\ufeff? {{0,4}}([A-Z][A-Z0-9]){_SPACE}{{1,3}}{_DASH}(?:{_SPACE}|$)")
_MEDLINE_KEPT = {"PMID", "TI", "TT", "BTI", "AB", "OAB", "TA", "JT", "DP", "AID", "LID"}
_RIS_KEPT = {"TI", "T1", "AB", "N2", "J2", "JA", "JO", "JF", "T2", "PY", "Y1", "DA", "DO"}
_RIS_KEPT |= {"PM", "UR", "L2", "AN", "DB", "DP", "C2", "C5", "U2", "N1", "M2"}  # Where a PMID may be.
_LINE_COST = 100  # Roughly the bytes that holding a line takes besides its text.
_PMID_NOTE = re.compile(r"\b(?:PMID|PubMed ID)\b:? ?([0-9]{1,9})\b|\b([0-9]{1,9})\[pmid\]", re.IGNORECASE)


class _Tagged:
    """One record's values by tag, each a list of its lines."""

    def __init__(self, line: int) -> None:
        self.line = line
        self.values: dict[str, list[list[str]]] = {}
        self._last: list[str] | None = None
        self._size = 0

    def add(self, tag: str | None, text: str) -> None:
        """The tag is None on a line that goes on with the last value, and empty where it isn't wanted."""
        if tag:
            self._last = []
            self.values.setdefault(tag, []).append(self._last)
        elif tag is not None:
            self._last = None
        if self._last is not None:
            self._last.append(text)
            self._size += len(text) + _LINE_COST
            check_size(self._size, limits.MAX_RECORD_BYTES, f"The record on line {self.line}")

    def all(self, *tags: str) -> list[str]:
        return [fields.one_line(" ".join(value)) for tag in tags for value in self.values.get(tag, ())]

    def first(self, *tags: str) -> str:
        return _first(self.all(*tags))

    def joined(self, *tags: str) -> str:
        """All values of the first tag that has any: an abstract may have a tag for each paragraph."""
        return _first(" ".join(filter(None, self.all(tag))) for tag in tags)


def _first(values: Iterable[str]) -> str:
    return next(filter(None, values), "")


def read_medline(text: TextIO) -> Iterator[Record | Problem]:
    for record in _records(text, _MEDLINE_TAG, "PMID", _MEDLINE_KEPT):
        if isinstance(record, Problem):
            yield record
            continue
        if not record.first("PMID"):
            yield Problem(record.line, "", "The record has no PMID line.", "warning")
        yield from Draft(
            record.line,
            record.first("PMID"),
            title=record.first("TI", "TT", "BTI"),
            abstract=record.joined("AB", "OAB"),
            journal=record.first("TA", "JT", "BTI"),
            year=fields.year(record.first("DP")),
            doi=_first(fields.doi(value) for value in record.all("AID", "LID") if value.endswith("[doi]")),
        ).finish()


def read_ris(text: TextIO) -> Iterator[Record | Problem]:
    for record in _records(text, _RIS_TAG, "TY", _RIS_KEPT):
        if isinstance(record, Problem):
            yield record
            continue
        yield from Draft(
            record.line,
            _ris_pmid(record),
            title=record.joined("TI", "T1"),
            abstract=record.joined("AB", "N2"),
            journal=record.first("J2", "JA", "JO", "JF", "T2"),
            year=fields.year(record.first("PY", "Y1", "DA")),
            doi=_first(map(fields.doi, record.all("DO") + [u for u in record.all("UR") if "doi.org/" in u])),
        ).finish()


def _ris_pmid(record: _Tagged) -> str:
    """RIS has no tag for it, and an accession number is a PMID only if the record is PubMed's."""
    given = record.all("PM") + [url for url in record.all("UR", "L2") if "ncbi.nlm.nih.gov/" in url]
    for note in record.all("AN", "C2", "C5", "U2", "N1", "M2"):
        if (found := _PMID_NOTE.match(note)) is not None:
            given.append(found[1] or found[2])
    source = " ".join(record.all("DB", "DP")).lower()
    if "embase" in source:
        given += record.all("C5")
    elif re.search(r"pubmed(?! central)|medline|\bnlm\b", source):
        given += record.all("AN")
    return _first(str(fields.pmid(value) or "") for value in given)


def _records(
    text: TextIO, tagged: re.Pattern[str], start: str, kept: set[str]
) -> Iterator[_Tagged | Problem]:
    record: _Tagged | None = None
    after_gap = False
    for number, line in enumerate(lines(text), 1):
        if match := tagged.match(line):
            tag = match[1].rstrip()
            # MEDLINE has one title a record, so a second belongs to a record that has lost its PMID line.
            lost_start = start == "PMID" and tag == "TI" and record is not None and "TI" in record.values
            if record is None or tag in (start, "ER") or lost_start:
                if record:
                    yield record
                record = None if tag == "ER" else _Tagged(number)
            if record:
                record.add(tag if tag in kept else "", line[match.end() :])
        elif not line.strip():
            after_gap = True
            continue
        elif record and (start == "TY" or line[0].isspace() or not after_gap):
            record.add(None, line)
        elif not line.strip(" .").isdecimal():  # Ovid numbers its records.
            yield Problem(number, "", f"Outside any record, and left out: {quoted(line)}", "note")
        after_gap = False
    if record:
        if start == "TY":
            yield Problem(record.line, "", "The last record has no ER line, and may be cut short.", "warning")
        yield record
