"""Each dialect's names for types, concepts and relations, in ours."""

import re
from functools import lru_cache

from cid_model.documents import CHEMICAL, DISEASE, RelationType
from cid_model.formats import limits
from cid_model.formats.fields import printable

_DISEASE_TYPES = "disease diseaseorphenotypicfeature specificdisease diseaseclass modifier compositemention"
_TYPES = {"chemical": CHEMICAL, "chemicalentity": CHEMICAL} | dict.fromkeys(_DISEASE_TYPES.split(), DISEASE)
_RELATION_TYPES = {
    "cid": RelationType.CID,
    "positive_correlation": RelationType.CID,
    "cause": RelationType.CID,
    "chemical-induced disease": RelationType.CID,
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
_CONCEPT_ID = re.compile(r"[CD](?:[0-9]{6}|[0-9]{9})|(?:OMIM|CHEBI):[0-9]{1,9}")


def concept_id(given: str) -> str:
    """One ID without `MESH:` or stray spaces; empty for the marks that mean "unlinked"."""
    given = given.strip()
    if mesh := _MESH_ID.fullmatch(given):
        return mesh[1].upper()
    given = re.sub(r"^(?:MESH:)+", "", "".join(given.split()), flags=re.IGNORECASE)
    if given[:5].upper() == "OMIM:":
        return "OMIM:" + given[5:]
    return "" if given.lower() in _NO_ID else given


def is_concept_id(id: str) -> bool:
    """Whether a bare ID is from a vocabulary of chemicals or diseases."""
    return _CONCEPT_ID.fullmatch(id) is not None


def concept_type(given: str) -> str | None:
    return _TYPES.get(given.strip().lower())


@lru_cache(maxsize=32_768)
def type_and_ids(given_type: str, given_ids: str) -> tuple[str, tuple[str, ...]]:
    """Only a chemical's or disease's IDs are split: a variant's one ID holds `|`, `;` and `+`."""
    limits.check(len(given_type), limits.MAX_ID_CHARACTERS, "characters in a type")
    limits.check(len(given_ids), limits.MAX_MENTION_CHARACTERS, "characters of IDs")
    given_type, given_ids = printable(given_type).strip(), printable(given_ids).strip()
    if not given_type:
        raise ValueError("It has no type.")
    kind = concept_type(given_type)
    if kind is None:
        return given_type, () if given_ids.lower() in _NO_ID else (given_ids,)
    ids = tuple(dict.fromkeys(filter(None, map(concept_id, _SEPARATORS.split(given_ids)))))
    limits.check(max(map(len, ids), default=0), limits.MAX_ID_CHARACTERS, "characters in an ID")
    return kind, ids


def relation_type(label: str) -> RelationType | None:
    return _RELATION_TYPES.get(label.strip().lower())
