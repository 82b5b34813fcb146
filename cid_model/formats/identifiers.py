"""Each dialect's names for types, concepts and relations, in ours."""

import re
from functools import lru_cache

from cid_model.documents import CHEMICAL, DISEASE, RelationType

_DISEASE_TYPES = "disease diseaseorphenotypicfeature specificdisease diseaseclass modifier compositemention"
_TYPES = {"chemical": CHEMICAL, "chemicalentity": CHEMICAL} | dict.fromkeys(_DISEASE_TYPES.split(), DISEASE)
_RELATION_TYPES = {
    "cid": RelationType.CID,
    "positive_correlation": RelationType.CID,
    "cause": RelationType.CID,
    "marker/mechanism": RelationType.CID,
    "negative_correlation": RelationType.THERAPEUTIC,
    "treat": RelationType.THERAPEUTIC,
    "therapeutic": RelationType.THERAPEUTIC,
    "association": RelationType.ASSOCIATION,
    "associate": RelationType.ASSOCIATION,
}
_NO_ID = {"", "-", "-1", "none", "null", "na", "n/a"}
_SEPARATORS = re.compile(r"[|+,;]")
_MESH_ID = re.compile(r"(?:MESH:\s*)?([CD](?:[0-9]{6}|[0-9]{9}))", re.IGNORECASE | re.ASCII)


def concept_id(given: str) -> str:
    """One ID without `MESH:` or stray spaces; empty for the marks that mean "unlinked"."""
    given = given.strip()
    if mesh := _MESH_ID.fullmatch(given):
        return mesh[1].upper()
    given = "".join(given.split()).removeprefix("MESH:")
    if given[:5].upper() == "OMIM:":
        return "OMIM:" + given[5:]
    return "" if given.lower() in _NO_ID else given


@lru_cache(maxsize=32_768)
def type_and_ids(given_type: str, given_ids: str) -> tuple[str, tuple[str, ...]]:
    """Only a chemical's or disease's IDs are split: a variant's one ID holds `|`, `;` and `+`."""
    given_type, given_ids = given_type.strip(), given_ids.strip()
    if kind := _TYPES.get(given_type.lower()):
        return kind, tuple(dict.fromkeys(filter(None, map(concept_id, _SEPARATORS.split(given_ids)))))
    return given_type, () if given_ids.lower() in _NO_ID else (given_ids,)


def relation_type(label: str) -> RelationType | None:
    return _RELATION_TYPES.get(label.strip().lower())
