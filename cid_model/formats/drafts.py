"""A record as its file gives it, and the checks that make it a document whatever the format."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from cid_model.documents import CHEMICAL, DISEASE, Document, Mention, Origin, Relation, RelationType
from cid_model.formats import limits, offsets
from cid_model.formats.fields import one_line, printable
from cid_model.formats.given_relations import GivenRelation, Roles, end_ids
from cid_model.formats.identifiers import type_and_ids
from cid_model.formats.problems import Level, Problem, Record, counted, quoted

_LISTED = 5  # Mentions that are reported one by one for the same reason, before the rest are counted.
_MAX_PROBLEMS = 100


@dataclass(slots=True)
class Draft:
    line: int | None
    id: str
    title: str = ""
    abstract: str = ""
    journal: str = ""
    year: int | None = None
    doi: str = ""
    is_excerpt: bool = False  # Of a full text, whose relations may be about the passages left out.
    mentions: list[Mention] = field(default_factory=list)
    _sources: list[tuple[int | None, int]] = field(default_factory=list)  # Each mention's line and anchor.
    _relations: list[GivenRelation] = field(default_factory=list)
    _annotation_count: int = 0
    _problems: list[tuple[int | None, str, Level]] = field(default_factory=list)

    def report(self, level: Level, message: str, line: int | None = None) -> None:
        if len(self._problems) == _MAX_PROBLEMS:
            level, message = "warning", "The record has more problems from here on than can be listed."
        if len(self._problems) <= _MAX_PROBLEMS:
            self._problems.append((line or self.line, message, level))

    def add_mention(
        self,
        line: int | None,
        start: int,
        end: int,
        text: str,
        given_type: str,
        given_ids: str,
        parts: str = "",
        anchor: int = 0,
        origin: Origin = Origin.FILE,
    ) -> None:
        """`anchor` is the place in the text from which the file counted. Raises ValueError with the cause."""
        if start < 0 or end < 0:
            raise ValueError("An offset is negative.")
        if (len(text) or end - start) > limits.MAX_MENTION_CHARACTERS:
            raise ValueError(f"More than the limit of {limits.MAX_MENTION_CHARACTERS:,} characters.")
        kind, ids = type_and_ids(given_type, given_ids)
        names: tuple[str, ...] = ()
        if parts and kind in (CHEMICAL, DISEASE):
            limits.check(len(parts), limits.MAX_MENTION_CHARACTERS, "characters of part names")
            names = tuple(filter(None, map(one_line, parts.split("|"))))
        self._annotation_count += 1
        if self._annotation_count <= limits.MAX_ANNOTATIONS:
            self.mentions.append(Mention(start, end, text, kind, ids, names, origin))
            self._sources.append((line, anchor))

    def add_relation(
        self, line: int | None, label: str, first: str, second: str, score: float | None
    ) -> None:
        """Raises ValueError with the cause."""
        limits.check(len(label), limits.MAX_ID_CHARACTERS, "characters in a type")
        given = GivenRelation(line, label, end_ids(first), end_ids(second), score)
        self._annotation_count += max(1, len(given.first) * len(given.second))
        if self._annotation_count <= limits.MAX_ANNOTATIONS:
            self._relations.append(given)

    def finish(self) -> Iterator[Record | Problem]:
        """The record's problems and then the record, or one error."""
        id = printable(self.id).strip()
        try:
            document = self._document(id)
        except ValueError as error:
            yield self.left_out(error)
            return
        yield from (Problem(line, id, message, level) for line, message, level in self._problems)
        yield Record(self.line, document)

    def check_length(self) -> None:
        limits.check(len(self.title) + len(self.abstract), limits.MAX_ARTICLE_CHARACTERS, "characters")

    def left_out(self, cause: ValueError) -> Problem:
        id = printable(self.id).strip()[: limits.MAX_ID_CHARACTERS]
        return Problem(self.line, id, f"The article is left out. {cause}")

    def _document(self, id: str) -> Document:
        limits.check(len(id), limits.MAX_ID_CHARACTERS, "characters in its ID")
        self.check_length()
        limits.check(self._annotation_count, limits.MAX_ANNOTATIONS, "mentions and relations")
        title, abstract = printable(self.title), printable(self.abstract)
        text = f"{title} {abstract}"
        if text.isspace():
            raise ValueError("It has no title and no abstract.")
        if "\ufffd" in text:
            self.report("warning", "Some characters (shown as \ufffd) can't be read. Save the file as UTF-8.")
        mentions = self._fitted_mentions(text)
        journal = one_line(self.journal)[: limits.MAX_JOURNAL_CHARACTERS]
        document = Document(
            id, title, abstract, mentions, self._own_relations(), journal, self.year, self.doi
        )
        if cause := limits.excess_pairs(document):
            raise ValueError(cause)
        return document

    def _fitted_mentions(self, text: str) -> tuple[Mention, ...]:
        if len(self.mentions) > limits.MAX_MENTIONS:
            limits.check(sum(m.start < len(text) for m in self.mentions), limits.MAX_MENTIONS, "mentions")
        if offsets.count_exact(text, self.mentions) == len(self.mentions):
            return tuple(self.mentions)
        given = [m if m.text.isprintable() else replace(m, text=printable(m.text)) for m in self.mentions]
        fit = offsets.fit(text, given, [anchor for _, anchor in self._sources])
        limits.check(len(fit.placed), limits.MAX_MENTIONS, "mentions")
        if fit.unit:
            self.report("note", f"The offsets count {fit.unit}, and were converted to characters.")
        self._report_mentions("note", fit.respelled, "spelled otherwise in the text, and kept in place")
        self._report_mentions("warning", fit.renamed, "kept at the offsets given, which mark other words")
        self._report_mentions("warning", fit.moved, "not at the offsets given, and moved to the words")
        self._report_mentions("warning", fit.outside, "outside the text, and left out")
        self._report_mentions("warning", fit.unsettled, "not found in one clear place, and left out")
        return tuple(fit.placed[index] for index in sorted(fit.placed))

    def _report_mentions(self, level: Level, indexes: list[int], outcome: str) -> None:
        one_by_one = len(indexes) <= _LISTED
        for index in indexes if one_by_one else indexes[:1]:
            mention = self.mentions[index]
            others = "is" if one_by_one else f"and {len(indexes) - 1:,} more are"
            message = (
                f"The mention {quoted(mention.text)} at {mention.start}-{mention.end} {others} {outcome}."
            )
            self.report(level, message, self._sources[index][0])

    def _own_relations(self) -> tuple[Relation, ...]:
        if not self._relations:
            return ()
        roles = Roles(self.mentions)
        kept: dict[tuple[str, str, RelationType], Relation] = {}
        out_of_scope, elsewhere = [], 0
        for given in self._relations:
            found = list(roles.relations(given))
            if not found and given.label == "CID":
                self.report(
                    "warning", "The relation lacks a chemical's or disease's ID; left out.", given.line
                )
            elif not found:
                out_of_scope.append(given)
            for r in found:
                if self.is_excerpt and not (r.chemical in roles.chemicals and r.disease in roles.diseases):
                    elsewhere += 1
                else:
                    kept.setdefault((r.chemical, r.disease, r.type), r)
        if out_of_scope:
            labels = sorted({given.label for given in out_of_scope})
            named = ", ".join(map(quoted, labels[:_LISTED]))
            message = f"Left out as out of scope: {counted(len(out_of_scope), 'relation')} ({named})."
            self.report("note", message, out_of_scope[0].line)
        if elsewhere:
            self.report("note", f"Left out with the full text: {counted(elsewhere, 'relation')}.")
        return tuple(kept.values())
