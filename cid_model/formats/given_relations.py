"""A file's relations, of any label and in either order, as chemical-disease relations."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from cid_model.documents import CHEMICAL, DISEASE, Mention, Relation
from cid_model.formats.identifiers import is_concept_id, relation_type, type_and_ids


class GivenRelation(NamedTuple):
    line: int | None
    label: str
    first: tuple[str, ...]
    second: tuple[str, ...]
    score: float | None = None


def end_ids(given: str) -> tuple[str, ...]:
    """The IDs at one end. A variant's ID falls into pieces here, none of which is a concept's."""
    return type_and_ids(CHEMICAL, given)[1]


class Roles:
    """Which IDs are an article's chemicals and which its diseases."""

    def __init__(self, mentions: Iterable[Mention] = ()) -> None:
        self.chemicals: set[str] = set()
        self.diseases: set[str] = set()
        for mention in mentions:
            if mention.type == CHEMICAL:
                self.chemicals.update(mention.ids)
            elif mention.type == DISEASE:
                self.diseases.update(mention.ids)

    def relations(self, given: GivenRelation) -> Iterator[Relation]:
        """None when it is out of scope, and several when an end is composite."""
        if kind := relation_type(given.label):
            for first in given.first:
                for second in given.second:
                    if self._fits(first, second):
                        yield Relation(first, second, kind, given.score)
                    elif self._fits(second, first):
                        yield Relation(second, first, kind, given.score)

    def _fits(self, chemical: str, disease: str) -> bool:
        # An end may be on no mention. It then needs the look of a concept's ID, which a gene's lacks.
        return (
            chemical in self.chemicals or (chemical not in self.diseases and is_concept_id(chemical))
        ) and (disease in self.diseases or (disease not in self.chemicals and is_concept_id(disease)))
