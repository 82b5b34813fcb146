"""A record as its file gives it, and the checks that make it a document whatever the format."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from cid_model.documents import CHEMICAL, DISEASE, Document, Mention, Relation, RelationType
from cid_model.formats import limits
from cid_model.formats.identifiers import concept_id, relation_type
from cid_model.formats.problems import Level, Problem, Record, quoted


class GivenRelation(NamedTuple):
    line: int | None
    label: str
    first: str
    second: str
    score: float | None = None


@dataclass(slots=True)
class Draft:
    line: int | None
    id: str
    title: str = ""
    abstract: str = ""
    mentions: list[Mention] = field(default_factory=list)
    mention_lines: list[int | None] = field(default_factory=list)
    relations: list[GivenRelation] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)

    def report(self, level: Level, message: str, line: int | None = None) -> None:
        self.problems.append(Problem(line or self.line, self.id, message, level))

    def finish(self) -> Iterator[Record | Problem]:
        size = len(self.title) + len(self.abstract)
        if cause := limits.excess(size, len(self.mentions), len(self.relations)):
            yield Problem(self.line, self.id, cause)
            return
        text = f"{self.title} {self.abstract}"
        mentions = [m for m in self.mentions if text[m.start : m.end] == m.text]
        if len(mentions) < len(self.mentions):
            self.report("warning", "Some mentions don't fit the text.")
        document = Document(self.id, self.title, self.abstract, tuple(mentions), self._relations())
        yield from self.problems
        yield Record(self.line, document)

    def _relations(self) -> tuple[Relation, ...]:
        if not self.relations:
            return ()
        types = {id: m.type for m in self.mentions for id in m.ids}
        kept: dict[tuple[str, str, RelationType], Relation] = {}
        for line, label, first, second, score in self.relations:
            kind, first, second = relation_type(label), concept_id(first), concept_id(second)
            if (types.get(first), types.get(second)) == (DISEASE, CHEMICAL):
                first, second = second, first
            if kind and (label == "CID" or (types.get(first), types.get(second)) == (CHEMICAL, DISEASE)):
                kept.setdefault((first, second, kind), Relation(first, second, kind, score))
            else:
                self.report("note", f"The relation {quoted(label)} is out of scope.", line)
        return tuple(kept.values())
