"""Knowledge in a worker's memory: a release's curated rows, with a collection's own laid over them."""

from functools import lru_cache
from sys import intern
from typing import NamedTuple

from django.db.models import Count, Max

from cid_model.knowledge.evidence import MARKER, EvidenceRow, Knowledge
from cid_model.knowledge.mesh import Mesh
from curator.accounts.models import Collection
from curator.knowledge.models import CuratedRelation, Release, TeamRelation
from curator.knowledge.releases import active_release
from curator.knowledge.status import Pair
from curator.knowledge.vocabulary import current_mesh


class Curated(NamedTuple):
    release: Release | None
    knowledge: Knowledge
    markers: dict[Pair, tuple[int, ...]]  # The papers of each pair that has a marker/mechanism row.


class Evidence(NamedTuple):
    ctd: Curated
    with_team: Knowledge  # What the model is fed.


class _Switched(Exception):
    """The release was retired while it was being read, so some of its rows may have been gone."""


def curated_for(collection: Collection) -> Curated:
    while True:
        try:
            return _curated(active_release(collection), current_mesh())
        except _Switched:
            continue


def evidence_for(collection: Collection) -> Evidence:
    ctd = curated_for(collection)
    # Rows are only ever added or deleted, and keys only rise, so these two numbers show any change.
    revision = TeamRelation.objects.filter(collection=collection).aggregate(Count("pk"), Max("pk"))
    if not revision["pk__count"]:
        return Evidence(ctd, ctd.knowledge)
    return Evidence(ctd, _with_team(ctd.knowledge, collection, tuple(revision.values())))


@lru_cache(maxsize=3)
def _curated(release: Release | None, mesh: Mesh) -> Curated:
    """Cached by vocabulary too, since loading one rewrites the IDs that it replaces."""
    if release is None:
        return Curated(None, Knowledge(), {})
    stored = CuratedRelation.objects.filter(release=release).values_list(*EvidenceRow._fields)
    rows = [
        EvidenceRow(intern(chemical), intern(disease), intern(kind), tuple(pmids))
        for chemical, disease, kind, pmids in stored
    ]
    if len(rows) != release.curated_rows and active_release(release.collection) != release:
        raise _Switched
    markers: dict[Pair, tuple[int, ...]] = {}
    for chemical, disease, kind, pmids in rows:
        if kind == MARKER:
            markers[chemical, disease] = markers.get((chemical, disease), ()) + pmids
    return Curated(release, Knowledge(rows), markers)


@lru_cache(maxsize=2)
def _with_team(ctd: Knowledge, collection: Collection, revision: tuple[int, ...]) -> Knowledge:
    papers: dict[tuple[str, str, str], list[int]] = {}
    stored = TeamRelation.objects.filter(collection=collection)
    for chemical, disease, kind, paper in stored.values_list("chemical", "disease", "type", "paper"):
        papers.setdefault((chemical, disease, kind), []).append(paper)
    return Knowledge((EvidenceRow(*link, tuple(cited)) for link, cited in papers.items()), base=ctd)
