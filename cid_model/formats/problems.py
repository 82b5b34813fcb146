"""What a reader says about its input, besides the documents."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from cid_model.documents import Document

Level = Literal["error", "warning", "note"]


class Refused(Exception):
    """The file can't be read, or can't be read any further. The message names the cause."""


@dataclass(frozen=True, slots=True)
class Problem:
    """An error lost a whole record, a warning changed or lost part of one, and a note is for information."""

    line: int | None
    document_id: str
    message: str
    level: Level = "error"

    def __str__(self) -> str:
        place = [f"line {self.line}" if self.line else "", self.document_id, self.level]
        return f"{', '.join(filter(None, place))}: {self.message}"


class PmidList(Refused):
    """The file names articles without holding their text. A caller that can fetch them catches this."""

    def __init__(self, pmids: list[int], problems: list[Problem]) -> None:
        super().__init__(f"The file lists {counted(len(pmids), 'PMID')} but has no abstracts. Fetch them.")
        self.pmids, self.problems = pmids, problems


class Record(NamedTuple):
    """A document and the line on which it starts."""

    line: int | None
    document: Document


def quoted(text: str) -> str:
    """A user's text, short and printable enough for a message."""
    return repr(text if len(text) <= 60 else text[:59] + "…")


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
