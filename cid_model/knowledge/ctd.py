"""CTD's chemical-disease files, curated or full, and our export in the same layout."""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import chain
from operator import itemgetter
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO, NamedTuple

from cid_model.formats.identifiers import concept_id
from cid_model.formats.problems import Problem, Refused, quoted
from cid_model.formats.streams import lines, open_text
from cid_model.knowledge.evidence import INFERRED, EvidenceRow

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
_REQUIRED = ("ChemicalID", "DiseaseID", "DirectEvidence", "PubMedIDs")
_FIELDS_LINE = 27  # Some consumers skip this many lines and expect the column names next.
_ID = re.compile(r"[CD][0-9]{6}(?:[0-9]{3})?|OMIM:[0-9]{6}")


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
    if head.lstrip().startswith("<"):
        raise Refused("This is a web page, not a CTD file; download it in a browser and upload it.")
    source = lines(text)
    number, delimiter, names = _header(source)
    width = len(names)
    pick = itemgetter(*(names.index(c.lower()) if c.lower() in names else width for c in COLUMNS))
    for number, line in enumerate(source, number + 1):
        if not line or line[0] == "#":
            continue
        cells = line.split(delimiter) if delimiter == "\t" or '"' not in line else next(csv.reader([line]))
        cells += [""] * (width + 1 - len(cells))
        chemical_name, chemical, cas, disease_name, disease, direct, gene, score, _, pmids = pick(cells)
        try:
            pair = (chemical_name, _checked_id(chemical), cas, disease_name, _checked_id(disease))
            if direct:
                papers = tuple(map(int, pmids.split("|"))) if pmids else ()
                yield from [CtdRow(*pair, kind, papers) for kind in direct.split("|")]
            else:
                yield CtdRow(*pair, INFERRED, (), gene, float(score) if score else None)
        except ValueError as error:
            yield Problem(number, "", str(error))


def _header(source: Iterator[str]) -> tuple[int, str, list[str]]:
    for number, line in enumerate(source, 1):
        for delimiter in "\t,":
            names = [name.strip("# ").lower() for name in line.split(delimiter)]
            if all(column.lower() in names for column in _REQUIRED):
                return number, delimiter, names
    raise Refused("This is not one of CTD's chemical-disease files.")


@lru_cache(maxsize=65_536)
def _checked_id(given: str) -> str:
    if not _ID.fullmatch(id := concept_id(given)):
        raise ValueError(f"{quoted(given)} is not a MeSH or OMIM ID.")
    return id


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
    header = [f"# {' '.join(comment.split())}".rstrip() for comment in comments][: _FIELDS_LINE - 1]
    header += ["#"] * (_FIELDS_LINE - 1 - len(header))
    for line in chain(header, ["# Fields:", "# " + delimiter.join(COLUMNS), "#"]):
        yield line + "\n"
    for row, pmids in sorted(merged.values(), key=lambda entry: _order(entry[0])):
        disease = row.disease if ":" in row.disease else f"MESH:{row.disease}"
        papers = "|".join(sorted(map(str, pmids)))
        cells = (row.chemical_name, row.chemical, row.cas, row.disease_name, disease, row.type, "", "", "", papers)
        yield delimiter.join(f'"{c}"' if delimiter in c else c for c in cells) + "\n"


def _order(row: CtdRow) -> tuple[str, ...]:
    return row.chemical_name.lower(), row.disease_name.lower(), row.chemical, row.disease, row.type
