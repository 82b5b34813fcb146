"""A CTD file into a release, a batch at a time. Memory grows with its vocabulary, not with its rows."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import BinaryIO

from django.db import transaction
from django.db.models import F

from cid_model.formats import Problem, Refused
from cid_model.knowledge.ctd import read_ctd
from cid_model.knowledge.evidence import INFERRED, EvidenceRow
from curator.database import batched, insert_rows, storable
from curator.knowledge.models import CuratedRelation, InferredRelation, Release, Term
from curator.knowledge.releases import SUPERSEDED
from curator.knowledge.vocabulary import current_mesh

BATCH_ROWS = 10_000


@dataclass
class Batch:
    curated: list[EvidenceRow] = field(default_factory=list)
    genes: Counter[tuple[str, str]] = field(default_factory=Counter)  # Inferred rows, by pair.
    terms: list[tuple[str, str, str]] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)

    @property
    def rows(self) -> int:
        return len(self.curated) + self.genes.total()


def read_batches(stream: BinaryIO) -> Iterator[Batch]:
    mesh = current_mesh()
    current: dict[str, str] = {}
    named: set[str] = set()

    def meet(concept: str, name: str, cas: str) -> str:
        today = current[concept] = mesh.current(concept, (name,))
        if today not in named:
            named.add(today)
            batch.terms.append((today, storable(name), storable(cas)))
        return today

    for rows in batched(read_ctd(stream), BATCH_ROWS):
        batch = Batch()
        for row in rows:
            if isinstance(row, Problem):
                batch.problems.append(row)
                continue
            chemical = current.get(row.chemical) or meet(row.chemical, row.chemical_name, row.cas)
            disease = current.get(row.disease) or meet(row.disease, row.disease_name, "")
            if row.type == INFERRED:
                batch.genes[chemical, disease] += 1
            else:
                batch.curated.append(EvidenceRow(chemical, disease, row.type, row.pmids))
        yield batch


@transaction.atomic
def store_batch(release: Release, batch: Batch) -> None:
    if not Release.objects.filter(pk=release.pk, state=Release.State.LOADING).update(
        curated_rows=F("curated_rows") + len(batch.curated),
        inferred_rows=F("inferred_rows") + batch.genes.total(),
    ):
        raise Refused(SUPERSEDED)
    inferred = [(*pair, genes) for pair, genes in batch.genes.items()]
    insert_rows(CuratedRelation, EvidenceRow._fields, batch.curated, release_id=release.pk)
    insert_rows(InferredRelation, ("chemical", "disease", "genes"), inferred, release_id=release.pk)
    insert_rows(Term, ("concept", "name", "cas"), batch.terms, release_id=release.pk)
