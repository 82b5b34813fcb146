"""CTD's inferred pairs, as a list with a chemical ID and a disease ID on each line."""

import re
from collections.abc import Iterator
from pathlib import Path

from cid_model.documents import CHEMICAL, DISEASE
from cid_model.formats import Refused
from cid_model.formats.identifiers import concept_id, is_concept_id
from cid_model.formats.streams import lines, open_text
from cid_model.knowledge.evidence import INFERRED, EvidenceRow
from cid_model.knowledge.mesh import Mesh

_CELL = re.compile(r'[^\s,;"]+')
_ORDER = {CHEMICAL: 0, "": 1, DISEASE: 2}  # The columns have no names, so MeSH says which is which.


def inferred_rows(path: Path, mesh: Mesh) -> Iterator[EvidenceRow]:
    with path.open("rb") as stream:
        for number, line in enumerate(lines(open_text(stream).text), 1):
            ids = [f"OMIM:{cell}" if cell.isdecimal() else concept_id(cell) for cell in _CELL.findall(line)]
            if len(ids) == 2 and all(map(is_concept_id, ids)):
                chemical, disease = sorted(map(mesh.current, ids), key=lambda id: _ORDER[mesh.type(id)])
                yield EvidenceRow(chemical, disease, INFERRED, ())
            elif ids:
                raise Refused(f"{path.name}, line {number}: expected a chemical ID, a tab and a disease ID.")
