"""CTD's chemical-disease files, curated or full, and our export in the same layout."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import chain
from operator import itemgetter
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO, NamedTuple

from cid_model.formats import fields, limits, tables
from cid_model.formats.identifiers import concept_id
from cid_model.formats.problems import Problem, Refused, quoted
from cid_model.formats.streams import open_text
from cid_model.knowledge.evidence import INFERRED, MARKER, THERAPEUTIC, EvidenceRow

if TYPE_CHECKING:
    from cid_model.knowledge.mesh import Mesh

COLUMNS = (
    "ChemicalName",
    "ChemicalID",
    "CasRN",
    "DiseaseName",
    "DiseaseID",
    "DirectEvidence",
    "InferenceGeneSymbol",
    "InferenceScore",
    "OmimIDs",
    "PubMedIDs",
)
CTD_ID = re.compile(r"[CD](?:[0-9]{6}|[0-9]{9})|OMIM:[0-9]{6}")  # The bare IDs that the layout can carry.
_REQUIRED = ("ChemicalID", "DiseaseID", "DirectEvidence", "PubMedIDs")
_FIELDS_LINE = 27  # Some consumers skip this many lines and expect the column names next.
_NAMES = tables.column_names(list(COLUMNS))
_NOTHING = ("", "na", "nan", "null")  # What R and pandas write for an empty cell.
_MAX_NAME_CHARACTERS = 2_000


class CtdRow(NamedTuple):
    """One pair and evidence type, by the file's own IDs (bare, or `OMIM:…`)."""

    chemical_name: str
    chemical: str
    cas: str
    disease_name: str
    disease: str
    type: str  # MARKER, THERAPEUTIC or INFERRED.
    pmids: tuple[int, ...] = ()  # Empty on an inferred row, whose papers are about the gene.
    gene: str = ""
    score: float | None = None


def read_ctd(stream: BinaryIO) -> Iterator[CtdRow | Problem]:
    """Stream the rows. One with both kinds of direct evidence comes as two."""
    head, text = open_text(stream)
    header = find_header(head)
    names = header.names
    width = len(names)
    pick = itemgetter(*(names.index(name) if name in names else width for name in _NAMES))
    last_needed = names.index("pubmedids")
    in_a_row = 0
    for row in tables.rows(text, header, cells_span_lines=False):
        if not isinstance(row, Problem):
            number, cells = row
            if cells[0].startswith("#"):
                continue
            given = len(cells)
            cells += [""] * (width + 1 - given)
            try:
                if given > width and "".join(cells[width:]).strip():
                    raise ValueError("It has more cells than the header.")
                yield from _parse(pick(cells), given > last_needed)
                in_a_row = 0
                continue
            except ValueError as error:
                if _is_no_data(cells, names):
                    continue
                row = Problem(number, "", f"The row is left out. {error}")
        in_a_row += 1
        if in_a_row > limits.MAX_PROBLEMS_IN_A_ROW:
            raise Refused(f"Reading stopped after {limits.MAX_PROBLEMS_IN_A_ROW:,} bad rows. The last: {row}")
        yield row


def find_header(head: str) -> tables.Header:
    """Refuses anything but a chemical-disease file, from the start of its text."""
    if head.lstrip().startswith("<"):
        raise Refused("This is a web page, not a CTD file; download it in a browser and upload it.")
    required = tables.column_names(list(_REQUIRED))
    if header := tables.find_header(head, lambda names: all(name in names for name in required)):
        return header
    raise Refused(
        f"This is not one of CTD's chemical-disease files: no header names {', '.join(_REQUIRED)}. "
        "Use CTD_curated_chemicals_diseases or CTD_chemicals_diseases, as TSV or CSV."
    )


def _is_no_data(cells: list[str], names: list[str]) -> bool:
    """Empty rows and a second file's header are rare, so only a row that failed is tested for them."""
    first = cells[0].lstrip("\ufeff ")
    return first.startswith("#") or not "".join(cells).strip() or tables.column_names([first]) == names[:1]


def _parse(cells: tuple[str, ...], is_whole: bool) -> list[CtdRow]:
    chemical_name, chemical, cas, disease_name, disease, direct, gene, score, _, pmids = cells
    pair = (_text(chemical_name), _id(chemical), _text(cas), _text(disease_name), _id(disease))
    if kinds := _evidence_types(direct):
        if not is_whole:
            raise ValueError("It ends before its PMIDs.")
        papers = _pmids(pmids)
        return [CtdRow(*pair, kind, papers) for kind in kinds]
    if not (gene := _text(gene)):
        raise ValueError("It has neither direct evidence nor an inference gene.")
    return [CtdRow(*pair, INFERRED, (), gene, fields.score(score))]


def _text(cell: str) -> str:
    if len(cell) > _MAX_NAME_CHARACTERS:
        raise ValueError(f"A name is over the limit of {_MAX_NAME_CHARACTERS:,} characters.")
    return fields.one_line(cell)


@lru_cache(maxsize=65_536)
def _id(given: str) -> str:
    if len(given) > limits.MAX_ID_CHARACTERS or not CTD_ID.fullmatch(id := concept_id(given)):
        raise ValueError(f"{quoted(given)} is not a MeSH or OMIM ID.")
    return id


def _evidence_types(given: str) -> list[str]:
    if not given or given.strip().lower() in _NOTHING:
        return []
    kinds = list(dict.fromkeys(kind.strip() for kind in given.lower().split("|")))
    if not {MARKER, THERAPEUTIC}.issuperset(kinds):
        raise ValueError(f"The direct evidence {quoted(given)} is neither {MARKER} nor {THERAPEUTIC}.")
    return kinds


def _pmids(given: str) -> tuple[int, ...]:
    found: dict[int, None] = {}
    for item in given.split("|"):
        if pmid := fields.pmid_in_cell(item):
            found[pmid] = None
        elif item.strip().lower() not in _NOTHING:
            raise ValueError(f"{quoted(item)} is not a PMID.")
    return tuple(found)


def evidence_rows(path: str | Path, mesh: "Mesh") -> Iterator[EvidenceRow]:
    """A file's curated rows, by today's IDs."""
    with Path(path).open("rb") as stream:
        for row in read_ctd(stream):
            if isinstance(row, CtdRow) and row.type != INFERRED:
                chemical = mesh.current(row.chemical, (row.chemical_name,))
                disease = mesh.current(row.disease, (row.disease_name,))
                yield EvidenceRow(chemical, disease, row.type, row.pmids)


def format_ctd(rows: Iterable[CtdRow], comments: Sequence[str] = (), delimiter: str = "\t") -> Iterator[str]:
    """The lines of an export. Rows of one pair and type are merged, and all are sorted by name."""
    merged: dict[tuple[str, str, str], tuple[CtdRow, set[int]]] = {}
    for row in rows:
        merged.setdefault((row.chemical, row.disease, row.type), (row, set()))[1].update(row.pmids)
    header = [_comment(comment) for comment in comments[: _FIELDS_LINE - 1]]
    header += ["#"] * (_FIELDS_LINE - 1 - len(header))
    for line in chain(header, ["# Fields:", "# " + delimiter.join(COLUMNS), "#"]):
        yield line + "\n"
    for row, pmids in sorted(merged.values(), key=lambda entry: _order(entry[0])):
        disease = row.disease if ":" in row.disease else f"MESH:{row.disease}"
        papers = "|".join(sorted(map(str, pmids)))
        pair = (row.chemical_name, row.chemical, row.cas, row.disease_name, disease)
        yield delimiter.join(_cell(text, delimiter) for text in (*pair, row.type, "", "", "", papers)) + "\n"


def _comment(text: str) -> str:
    """A spreadsheet cuts a comment into cells too, and a collection's name may be in it."""
    pieces = re.split("(?<=[,;])", fields.one_line(text).replace('"', "'"))
    return f"# {''.join(pieces[:1] + [tables.defused(piece) for piece in pieces[1:]])}".rstrip()


def _cell(text: str, delimiter: str) -> str:
    """CTD's TSV has no quoting, so only a leading quote, which would open a quoted cell, is escaped there."""
    text = tables.defused(fields.one_line(text))
    needs_quotes = text.startswith('"') if delimiter == "\t" else delimiter in text or '"' in text
    return '"' + text.replace('"', '""') + '"' if needs_quotes else text


def _order(row: CtdRow) -> tuple[str, ...]:
    return row.chemical_name.lower(), row.disease_name.lower(), row.chemical, row.disease, row.type
