"""The view across articles: each chemical and disease with all the articles that pair them."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from django.db.models import Count, F, Max, Q, QuerySet

from cid_model.documents import CHEMICAL, DISEASE
from cid_model.knowledge.mesh import Mesh
from curator.accounts.models import Collection
from curator.extraction.models import IN_TEXT, Candidate
from curator.knowledge.models import CtdStatus
from curator.knowledge.status import Pair
from curator.knowledge.vocabulary import current_mesh
from curator.review.models import EVIDENCE_TYPES, UNSETTLED, Outcome

COLUMN = {CHEMICAL: "chemical_mesh", DISEASE: "disease_mesh"}
LARGE_SUBTREE = 2000
MOST_WORDS = 6
SHOWN = {
    "": Q(),
    "undecided": Q(outcome=Outcome.UNDECIDED),
    "accepted": Q(outcome__in=EVIDENCE_TYPES),
    "rejected": Q(outcome=Outcome.REJECTED),
    "unsettled": Q(outcome__in=UNSETTLED),
}
SORTS = {"articles": Count("*"), "score": Max("score", default=0.0)}


@dataclass(frozen=True)
class Scope:
    """`chemical` and `disease` are MeSH IDs, and stand for everything under them as well."""

    query: str = ""
    chemical: str = ""
    disease: str = ""
    show: str = ""
    new_to_ctd: bool = False


@dataclass
class Relation:
    chemical: str
    disease: str
    chemical_name: str
    disease_name: str
    outcomes: Counter[str] = field(default_factory=Counter)
    score: float | None = None
    in_ctd: bool | None = None  # None without CTD.

    @property
    def articles(self) -> int:
        return self.outcomes.total()


class HeatMap(NamedTuple):
    chemicals: dict[str, str]  # ID to name, the busiest first.
    diseases: dict[str, str]
    articles: dict[Pair, int]


def relations(
    collection: Collection, scope: Scope, sort: str, start: int, size: int
) -> tuple[list[Relation], bool]:
    """One page of the pairs that the model predicts or the team has judged, and whether more follow."""
    mesh = current_mesh()
    within = _within(collection, scope, mesh)
    ranked = (
        within.values_list(*COLUMN.values()).annotate(rank=SORTS[sort]).order_by("-rank", *COLUMN.values())
    )
    pairs = [(chemical, disease) for chemical, disease, _ in ranked[start : start + size + 1]]
    chemicals = _names(collection, CHEMICAL, [chemical for chemical, _ in pairs[:size]], mesh)
    diseases = _names(collection, DISEASE, [disease for _, disease in pairs[:size]], mesh)
    found = {(c, d): Relation(c, d, chemicals[c], diseases[d]) for c, d in pairs[:size]}
    details = (
        _listed(collection)
        .filter(SHOWN[scope.show], chemical_mesh__in=chemicals, disease_mesh__in=diseases)
        .values_list(*COLUMN.values(), "outcome", "ctd_status")
        .annotate(count=Count("*"), best=Max("score"))
    )
    for chemical, disease, outcome, status, count, best in details:
        if relation := found.get((chemical, disease)):
            relation.outcomes[outcome] += count
            relation.score = max(filter(None, (relation.score, best)), default=None)
            relation.in_ctd = status != CtdStatus.NEW if status else None
    return list(found.values()), len(pairs) > size


def heat_map(collection: Collection, scope: Scope, rows: int, columns: int) -> HeatMap:
    """The chemicals with the most articles, against the diseases that those are most often paired with."""
    mesh = current_mesh()
    within = _within(collection, scope, mesh)
    busiest = (
        within.values_list("chemical_mesh").annotate(count=Count("*")).order_by("-count", "chemical_mesh")
    )
    chemicals = [chemical for chemical, _ in busiest[:rows]]
    cells = (
        within.filter(chemical_mesh__in=chemicals).values_list(*COLUMN.values()).annotate(count=Count("*"))
    )
    articles, totals = {}, defaultdict[str, int](int)
    for chemical, disease, count in cells:
        articles[chemical, disease] = count
        totals[disease] += count
    diseases = sorted(totals, key=lambda disease: (-totals[disease], disease))[:columns]
    chemicals = [c for c in chemicals if any((c, disease) in articles for disease in diseases)]
    return HeatMap(
        _names(collection, CHEMICAL, chemicals, mesh), _names(collection, DISEASE, diseases, mesh), articles
    )


def occurrences(collection: Collection, chemical: str, disease: str, show: str = "") -> QuerySet[Candidate]:
    """The pair in every article that has it, whether predicted there or not, the likeliest first."""
    real = IN_TEXT | Q(outcome__gt="") | Q(file_relation__gt="")
    candidates = collection.candidates.filter(real, SHOWN[show], chemical_mesh=chemical, disease_mesh=disease)
    return candidates.order_by(F("score").desc(nulls_last=True), "pk")


def _listed(collection: Collection) -> QuerySet[Candidate]:
    # This is the condition of the index that answers all the queries here.
    return collection.candidates.filter(Q(predicted=True) | Q(outcome__gt=""))


def _within(collection: Collection, scope: Scope, mesh: Mesh) -> QuerySet[Candidate]:
    candidates = _listed(collection).filter(SHOWN[scope.show])
    if scope.new_to_ctd:
        candidates = candidates.filter(ctd_status=CtdStatus.NEW)
    for kind, root in ((CHEMICAL, scope.chemical), (DISEASE, scope.disease)):
        if root:
            subtree = mesh.subtree(root)
            if len(subtree) > LARGE_SUBTREE:  # A class of chemicals can have 100,000 members.
                subtree = subtree & _concepts(collection, kind)
            candidates = candidates.filter(**{f"{COLUMN[kind]}__in": subtree})
    return candidates.filter(_matching(collection, scope.query, mesh)) if scope.query else candidates


def _concepts(collection: Collection, kind: str) -> frozenset[str]:
    return frozenset(_listed(collection).values_list(COLUMN[kind], flat=True).distinct())


def _matching(collection: Collection, query: str, mesh: Mesh) -> Q:
    """Each word is part of the name or ID of either end, or else the whole query is a synonym of one."""
    # A letter or two is in most names, so it must stand alone, as in "vitamin A".
    words = [word if len(word) > 2 else f" {word} " for word in _spaced(query).split()[:MOST_WORDS]] or [
        query
    ]
    every_word, synonym = [Q() for _ in words], Q()
    for kind, column in COLUMN.items():
        labels = {concept: _label(mesh, concept) for concept in _concepts(collection, kind)}
        for index, word in enumerate(words):
            every_word[index] |= Q(**{f"{column}__in": [c for c, label in labels.items() if word in label]})
        synonym |= Q(**{f"{column}__in": mesh.named(query, kind)})
    return Q(*every_word) | synonym


@lru_cache(maxsize=50_000)
def _label(mesh: Mesh, concept: str) -> str:
    return _spaced(f" {mesh.name(concept) or ''} {concept} ")


def _spaced(text: str) -> str:
    return re.sub(r"\W", " ", text.casefold())


def _names(collection: Collection, kind: str, concepts: list[str], mesh: Mesh) -> dict[str, str]:
    """A concept that MeSH lacks goes by the words of its mentions."""
    column = COLUMN[kind]
    named = _listed(collection).values_list(column.replace("mesh", "name"), flat=True)
    return {c: mesh.name(c) or next(iter(named.filter(**{column: c})[:1]), c) for c in concepts}
