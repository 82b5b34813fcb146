"""The one representation of an article."""

from dataclasses import dataclass
from enum import StrEnum

CHEMICAL = "Chemical"
DISEASE = "Disease"


class Origin(StrEnum):
    """Who says so."""

    FILE = "file"
    TAGGER = "tagger"
    LINKER = "linker"  # The file marked the words, and our linker proposed the ID.
    CURATOR = "curator"


class RelationType(StrEnum):
    CID = "CID"
    THERAPEUTIC = "therapeutic"
    ASSOCIATION = "association"


@dataclass(frozen=True, slots=True)
class Mention:
    """Offsets are end-exclusive code points into `Document.text`."""

    start: int
    end: int
    text: str
    type: str  # CHEMICAL, DISEASE, or any other type as the file named it.
    ids: tuple[str, ...] = ()  # Bare MeSH IDs or `OMIM:…`. Empty when unlinked.
    parts: tuple[str, ...] = ()  # The names within a composite mention.
    origin: Origin = Origin.FILE


@dataclass(frozen=True, slots=True)
class Relation:
    chemical: str
    disease: str
    type: RelationType = RelationType.CID
    score: float | None = None


@dataclass(frozen=True, slots=True)
class Document:
    id: str  # As the file gave it: a PMID, another label, or empty.
    title: str
    abstract: str
    mentions: tuple[Mention, ...] = ()
    relations: tuple[Relation, ...] = ()
    journal: str = ""
    year: int | None = None
    doi: str = ""

    @property
    def text(self) -> str:
        return f"{self.title} {self.abstract}"

    @property
    def pmid(self) -> int | None:
        is_number = self.id.isascii() and self.id.isdigit() and len(self.id) <= 9
        return (int(self.id) or None) if is_number else None
