"""PubTator in the dialects of CDR, NCBI Disease, BioRED, PubTator Central and PubTator 3."""

import re
from collections.abc import Iterator
from typing import BinaryIO, TextIO

from cid_model.documents import Document, Relation, RelationType
from cid_model.formats import fields, limits
from cid_model.formats.drafts import Draft
from cid_model.formats.identifiers import concept_id, concept_type, is_concept_id, relation_type
from cid_model.formats.offsets import count_exact
from cid_model.formats.problems import Level, Problem, Record, Refused, quoted
from cid_model.formats.streams import lines, open_text

SIGNATURE = re.compile(r"^[^|\t\n]{0,100}\|[ta]\|", re.MULTILINE)
LABELS = {
    RelationType.CID: "CID",
    RelationType.THERAPEUTIC: "Negative_Correlation",
    RelationType.ASSOCIATION: "Association",
}

_TEXT_LINE = re.compile(r"([^|\t]*)\|([a-z])\|")
_SPACED_MENTION = re.compile(r"(\S+) +([0-9]{1,9}) +([0-9]{1,9}) +(.+)")


def read(text: TextIO) -> Iterator[Record | Problem]:
    draft: Draft | None = None
    section = ""  # "t" or "a" while the last line was the title or the abstract.
    for number, line in enumerate(lines(text), 1):
        cells = line.split("\t", 7)
        if draft and cells[0] == draft.id and len(cells) > 3:
            _annotate(draft, number, cells)
            section = ""
        elif not line.strip():
            section = ""
        elif head := _TEXT_LINE.match(line := _unquoted(line)):
            id, section, words = head[1].strip(" \ufeff"), head[2], line[head.end() :]
            if draft is None or id != draft.id or section == "t":
                yield from _finish(draft)
                draft = Draft(number, id)
                if section != "t":
                    draft.report("warning", "The record has no title line.")
            _add_text(draft, number, section, words)
        elif draft and (cells := _loose_cells(line))[0] == draft.id and len(cells) > 3:
            _annotate(draft, number, cells)
            section = ""
        elif draft and section and "\t" not in line and not line.startswith((f"{draft.id}|", "#")):
            _add_text(draft, number, section, line)
        else:
            yield _stray(number, line, draft)
    yield from _finish(draft)


def _unquoted(line: str) -> str:
    """Undo a spreadsheet's padding, and its quotes around a line that has a comma or a quote."""
    line = line.rstrip("\t")
    return line[1:-1].replace('""', '"') if line[0] == '"' == line[-1] and "\t" not in line else line


def _loose_cells(line: str) -> list[str]:
    """The cells of an indented or quoted line, or of one whose tabs have become spaces."""
    line = line.strip(" ")
    if "\t" in line:
        return [_unquoted(cell.strip()) if cell.strip() else "" for cell in line.split("\t", 7)]
    if mention := _SPACED_MENTION.fullmatch(line):
        length = max(0, int(mention[3]) - int(mention[2]))
        return [*mention.groups()[:3], mention[4][:length], *mention[4][length:].split(maxsplit=2)]
    return line.split(maxsplit=7) or [""]


def _add_text(draft: Draft, number: int, section: str, words: str) -> None:
    if section not in "ta":
        draft.report("note", f"A passage of type {quoted(section)} is left out.", number)
        return
    before = draft.title if section == "t" else draft.abstract
    if before:
        draft.report("warning", f"Joined to the text before it: {quoted(words)}", number)
        words = before if len(before) > limits.MAX_ARTICLE_CHARACTERS else f"{before} {words}"
    if section == "t":
        draft.title = words
    else:
        draft.abstract = words


def _annotate(draft: Draft, number: int, cells: list[str]) -> None:
    try:
        if cells[1][:1].isalpha() and not (len(cells) > 4 and concept_type(cells[4])):
            score = fields.score(cells[4]) if len(cells) > 4 else None
            draft.add_relation(number, cells[1], cells[2], cells[3], score)
            return
        try:
            start, end = int(cells[1]), int(cells[2])
        except ValueError:
            raise ValueError("Its offsets are not whole numbers.") from None
        if len(cells[3]) > max(0, end - start):
            cells[3] = _unquoted(cells[3])
        if len(cells) == 6:
            draft.add_mention(number, start, end, cells[3], cells[4], cells[5])
        else:
            kind, ids, parts = [*cells[4:], "", "", ""][:3]
            # Some taggers put a confidence or a note in the seventh column.
            draft.add_mention(number, start, end, cells[3], kind, ids, parts if "|" in parts else "")
    except ValueError as error:
        draft.report("warning", f"The line {quoted(' '.join(cells))} is left out. {error}", number)


def _stray(number: int, line: str, draft: Draft | None) -> Problem:
    cells = _loose_cells(line)
    if "\t" in line and len(cells) > 3:
        id = fields.printable(cells[0])[: limits.MAX_ID_CHARACTERS]
        return Problem(number, id, "The line doesn't follow its article's text, and is left out.", "warning")
    id = fields.printable(draft.id)[: limits.MAX_ID_CHARACTERS] if draft and line.startswith(draft.id) else ""
    level: Level = "note" if line.startswith("#") else "warning"
    return Problem(number, id, f"Not a PubTator line, and left out: {quoted(line)}", level)


def _finish(draft: Draft | None) -> Iterator[Record | Problem]:
    if draft is None:
        return
    if draft.title.endswith(" "):
        # In PubTator Central that space is the separator, and elsewhere it belongs to the title.
        as_separator = count_exact(draft.title + draft.abstract, draft.mentions)
        if as_separator > count_exact(f"{draft.title} {draft.abstract}", draft.mentions):
            draft.title = draft.title[:-1]
    yield from draft.finish()


def read_relations(stream: BinaryIO) -> Iterator[tuple[str, Relation]]:
    """The relation lines of a file with or without the articles' text, each with its article's ID.

    The ends stay in the order given. Accuracy is computed from these, so a CID line that can't be read is
    refused rather than passed over.
    """
    for number, line in enumerate(lines(open_text(stream).text), 1):
        id, label, first, second, score = [*_loose_cells(line), "", "", "", ""][:5]
        kind = relation_type(label)
        if kind is None or _TEXT_LINE.match(line):
            continue
        if label == "CID" and not second:
            raise Refused(f"The relation on line {number:,} needs a chemical's and a disease's ID.")
        chemical, disease = concept_id(first) or first, concept_id(second) or second
        if label == "CID" or (is_concept_id(chemical) and is_concept_id(disease)):
            yield id, Relation(chemical, disease, kind, fields.score(score))


def format_document(document: Document) -> str:
    """One record, with the blank line that ends it. The format has no place for journal, year or DOI."""
    id = fields.printable(document.id).replace("|", "_")
    rows = [f"{id}|t|{fields.printable(document.title)}", f"{id}|a|{fields.printable(document.abstract)}"]
    for m in document.mentions:
        parts = "\t" + "|".join(m.parts if len(m.parts) > 1 else (*m.parts, "")) if m.parts else ""
        words, ids = fields.printable(m.text), "|".join(m.ids) or "-1"
        rows.append(f"{id}\t{m.start}\t{m.end}\t{words}\t{m.type}\t{ids}{parts}")
    for r in document.relations:
        score = "" if r.score is None else f"\t{r.score}"
        rows.append(f"{id}\t{LABELS[r.type]}\t{r.chemical}\t{r.disease}{score}")
    return "\n".join(rows) + "\n\n"
