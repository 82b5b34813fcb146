"""PubTator in the dialects of CDR, NCBI Disease, BioRED, PubTator Central and PubTator 3."""

import re
from collections.abc import Iterator
from typing import TextIO

from cid_model.documents import Document, Mention, RelationType
from cid_model.formats.drafts import Draft, GivenRelation
from cid_model.formats.identifiers import type_and_ids
from cid_model.formats.problems import Problem, Record, quoted
from cid_model.formats.streams import lines

TEXT_LINE = re.compile(r"([^|\t\n]*)\|([ta])\|")
_LABELS = {
    RelationType.CID: "CID",
    RelationType.THERAPEUTIC: "Negative_Correlation",
    RelationType.ASSOCIATION: "Association",
}


def read(text: TextIO) -> Iterator[Record | Problem]:
    draft = None
    for number, line in enumerate(lines(text), 1):
        if head := TEXT_LINE.match(line):
            if head[2] == "t":
                if draft:
                    yield from draft.finish()
                draft = Draft(number, head[1], line[head.end() :])
            elif draft:
                draft.abstract = line[head.end() :]
        elif line.strip():
            cells = line.split("\t")
            if not draft or cells[0] != draft.id or len(cells) < 4:
                yield Problem(number, "", f"Not a PubTator line: {quoted(line)}", "warning")
            elif cells[1].isdecimal() and len(cells) > 4:
                kind, ids = type_and_ids(cells[4], cells[5] if len(cells) > 5 else "")
                parts = tuple(cells[6].split("|")) if len(cells) > 6 and "|" in cells[6] else ()
                draft.mentions.append(Mention(int(cells[1]), int(cells[2]), cells[3], kind, ids, parts))
            else:
                score = float(cells[4]) if len(cells) > 4 and cells[4][:1].isdecimal() else None
                draft.relations.append(GivenRelation(number, cells[1], cells[2], cells[3], score))
    if draft:
        yield from draft.finish()


def format_document(document: Document) -> str:
    """One record, with the blank line that ends it."""
    id = document.id
    rows = [f"{id}|t|{document.title}", f"{id}|a|{document.abstract}"]
    for m in document.mentions:
        parts = "\t" + "|".join(m.parts) if m.parts else ""
        rows.append(f"{id}\t{m.start}\t{m.end}\t{m.text}\t{m.type}\t{'|'.join(m.ids) or '-1'}{parts}")
    for r in document.relations:
        score = "" if r.score is None else f"\t{r.score}"
        rows.append(f"{id}\t{_LABELS[r.type]}\t{r.chemical}\t{r.disease}{score}")
    return "\n".join(rows) + "\n\n"
