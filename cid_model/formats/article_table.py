"""A CSV or TSV file with an article in each row."""

from collections.abc import Iterator
from typing import TextIO

from cid_model.formats import fields, limits, tables
from cid_model.formats.drafts import Draft
from cid_model.formats.problems import PmidList, Problem, Record, Refused, quoted

_NAMES = {
    "pmid": ("pmid", "pubmedid", "pubmed", "medlinepmid", "pmids"),
    "label": ("id", "articleid", "documentid", "docid"),
    "title": ("title", "articletitle", "documenttitle", "ti"),
    "abstract": ("abstract", "abstracttext", "abstractnote", "ab"),
    "journal": ("journal", "journalbook", "sourcetitle", "publicationtitle", "journaltitle"),
    "year": ("year", "publicationyear", "pubyear", "publicationdate", "date"),
    "doi": ("doi",),
}
_MISSING = {"", "na", "n/a", "#n/a", "nan", "null", "none", "-", "[no abstract available]"}


def _columns(names: list[str]) -> dict[str, int]:
    found = {field: [names.index(name) for name in known if name in names] for field, known in _NAMES.items()}
    return {field: indexes[0] for field, indexes in found.items() if indexes}


def find_header(head: str) -> tables.Header | None:
    def is_header(names: list[str]) -> bool:
        columns = _columns(names)
        if any(name.isdecimal() for name in names):  # A list such as "PMID, 123, 456".
            return False
        return "pmid" in columns or ("abstract" in columns and len(columns) > 1)

    return tables.find_header(head, is_header)


def read(text: TextIO, header: tables.Header) -> Iterator[Record | Problem]:
    drafts = _drafts(text, header)
    if "abstract" not in _columns(header.names):  # PubMed's own CSV export has none.
        raise _pmid_list(drafts)
    if "title" not in _columns(header.names):
        yield Problem(header.line, "", "No column is named Title, so the articles have none.", "warning")
    for draft in drafts:
        yield from [draft] if isinstance(draft, Problem) else draft.finish()


def _drafts(text: TextIO, header: tables.Header) -> Iterator[Draft | Problem]:
    columns = _columns(header.names)
    for name in header.names:
        if header.names.count(name) > 1 and name in (*_NAMES["pmid"], *_NAMES["title"], *_NAMES["abstract"]):
            raise Refused(f"The header on line {header.line} has two columns named {quoted(name)}.")
    width = len(header.names)
    while not header.names[width - 1]:
        width -= 1
    for row in tables.rows(text, header, cells_span_lines=True):
        if isinstance(row, Problem):
            yield row
            continue
        number, cells = row
        if not "".join(cells).strip() or (len(cells[0]) < 30 and _is_header_again(cells, header)):
            continue
        values = {field: _value(cells[index]) for field, index in columns.items() if index < len(cells)}
        draft = Draft(
            number, "", values.get("title", ""), values.get("abstract", ""), values.get("journal", "")
        )
        draft.year, draft.doi = fields.year(values.get("year", "")), fields.doi(values.get("doi", ""))
        _identify(draft, values.get("pmid", ""), values.get("label", ""))
        if len(cells) <= columns.get("abstract", 0):
            draft.report("warning", "The row ends before its abstract.")
        if "".join(cells[width:]).strip():
            cause = (
                f"Its row has more cells than the header. Put quotes around text with {header.delimiter!r}."
            )
            yield draft.left_out(ValueError(cause))
        else:
            yield draft


def _is_header_again(cells: list[str], header: tables.Header) -> bool:
    return tables.column_names([cell[:100] for cell in cells]) == header.names


def _value(cell: str) -> str:
    text = fields.one_line(cell)
    return "" if text.lower() in _MISSING else text


def _identify(draft: Draft, given: str, label: str) -> None:
    if pmid := fields.pmid_in_cell(given):
        draft.id = str(pmid)
    elif fields.ROUNDED_NUMBER.fullmatch(given):
        draft.report("warning", f"A spreadsheet has rounded the PMID to {quoted(given)}, so it is left out.")
    elif given:
        draft.id = given
        draft.report("note", f"{quoted(given)} is not a PMID, and is kept as a label.")
    elif label.isdecimal():
        # It may as well be a row number, and a wrong PMID would end up in the export.
        draft.id = f"id-{label}"
        draft.report("note", "The ID is kept as a label. If it is a PMID, name its column PMID.")
    else:
        draft.id = label


def _pmid_list(drafts: Iterator[Draft | Problem]) -> Refused:
    pmids: dict[int, None] = {}
    problems = []
    for draft in drafts:
        if isinstance(draft, Problem):
            problems.append(draft)
        elif pmid := fields.pmid(draft.id):
            pmids[pmid] = None
        else:
            problems.append(draft.left_out(ValueError("It has no PMID and no abstract.")))
        if len(pmids) + len(problems) > limits.MAX_PMIDS:
            return Refused(f"The list is over the limit of {limits.MAX_PMIDS:,} PMIDs. Split it.")
    return PmidList(list(pmids), problems) if pmids else Refused("The table has no PMIDs and no abstracts.")
