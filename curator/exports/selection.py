"""The accepted relations that one export holds."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime
from itertools import islice
from typing import NamedTuple

from django.core.exceptions import ValidationError
from django.db.models import Exists, OuterRef
from django.db.models.functions import Coalesce
from django.utils import timezone

from curator.accounts.models import Collection
from curator.exports.models import ExportedRelation, Snapshot
from curator.knowledge.releases import active_release
from curator.knowledge.status import pair_knowledge
from curator.knowledge.vocabulary import current_mesh, terms
from curator.review.models import EVIDENCE_TYPES

BATCH = 2000


class Accepted(NamedTuple):
    candidate: int
    article: int
    pmid: int | None
    outcome: str
    chemical_id: str  # As the mentions give them.
    disease_id: str
    chemical: str  # Today's IDs.
    disease: str
    chemical_name: str
    disease_name: str
    cas: str = ""

    @property
    def type(self) -> str:
        return EVIDENCE_TYPES[self.outcome]


@dataclass
class Selection:
    collection: Collection
    new_to_ctd: bool = False
    since: Snapshot | None = None
    made_at: datetime = field(default_factory=timezone.now)

    def __post_init__(self) -> None:
        if self.since and self.since.collection_id != self.collection.pk:
            raise ValidationError("That earlier export is not one of this collection's.")
        if self.new_to_ctd and not active_release(self.collection):
            raise ValidationError(
                "CTD is not loaded, so nothing can be told to be new to it. Load CTD first."
            )

    @property
    def is_whole(self) -> bool:
        return not (self.new_to_ctd or self.since)

    def batches(self, citable: bool) -> Iterator[list[Accepted]]:
        """In article order. `citable` keeps to what CTD's layout can carry: MeSH IDs and a PMID."""
        candidates = self.collection.candidates.filter(outcome__gt="", outcome__in=EVIDENCE_TYPES)
        if citable:
            candidates = candidates.filter(foreign_id=False)
            if not self.collection.is_demo:
                candidates = candidates.filter(article__pmid__isnull=False)
        if self.since:
            earlier = ExportedRelation.objects.filter(
                snapshot__in=self._earlier(),
                candidate=OuterRef("pk"),
                outcome=OuterRef("outcome"),
                pmid=Coalesce(OuterRef("article__pmid"), 0),
            )
            candidates = candidates.exclude(Exists(earlier))
        columns = ("pk", "article_id", "article__pmid", "outcome", "chemical_id", "disease_id")
        names = ("chemical_mesh", "disease_mesh", "chemical_name", "disease_name")
        rows = candidates.order_by("article_id", "pk").values_list(*columns, *names).iterator(BATCH)
        named = _Names(self.collection)
        while batch := [Accepted(*row) for row in islice(rows, BATCH)]:
            batch = named(batch)
            yield self._new_to_ctd(batch) if self.new_to_ctd else batch

    def _earlier(self) -> list[int]:
        """An export that was itself a supplement stands for the ones before it too."""
        chain, snapshot = [], self.since
        while snapshot:
            chain.append(snapshot.pk)
            snapshot = snapshot.since
        return chain

    def _new_to_ctd(self, batch: list[Accepted]) -> list[Accepted]:
        known = pair_knowledge(self.collection, {(row.chemical, row.disease) for row in batch})
        return [row for row in batch if row.type not in known[row.chemical, row.disease].pmids]


class _Names:
    """Today's IDs, names and CAS numbers. The vocabulary may have changed since a candidate was made."""

    def __init__(self, collection: Collection) -> None:
        self.collection = collection
        self.known: dict[str, tuple[str, str, str]] = {}

    def __call__(self, batch: list[Accepted]) -> list[Accepted]:
        given = {row.chemical: row.chemical_name for row in batch}
        given |= {row.disease: row.disease_name for row in batch}
        mesh = current_mesh()
        today = {id: mesh.current(id, (name,)) for id, name in given.items() if id not in self.known}
        found = terms(set(today.values()), self.collection)
        self.known |= {id: (new, *found.get(new, (given[id], ""))) for id, new in today.items()}
        renamed = []
        for row in batch:
            chemical, chemical_name, cas = self.known[row.chemical]
            disease, disease_name, _ = self.known[row.disease]
            renamed.append(Accepted(*row[:6], chemical, disease, chemical_name, disease_name, cas))
        return renamed
