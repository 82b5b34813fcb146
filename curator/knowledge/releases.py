"""Which release a collection sees, and switching to another."""

from collections.abc import Iterable, Iterator
from typing import Any

from django.db import transaction
from django.db.models import F, Q, QuerySet
from django.utils import timezone

from cid_model.formats import Refused
from cid_model.knowledge.evidence import INFERRED, EvidenceRow
from curator.accounts.models import Collection
from curator.database import insert_rows, let_others_write
from curator.knowledge.models import CuratedRelation, InferredRelation, Release, Term

PURGE_ROWS = 20_000
SUPERSEDED = "A newer CTD file was loaded meanwhile, so this one was dropped."


def active_release(collection: Collection | None = None) -> Release | None:
    """The collection's own release if it has one, else CTD's."""
    usable = Release.objects.filter(Q(collection=None) | Q(collection=collection), state=Release.State.ACTIVE)
    return usable.order_by(F("collection").asc(nulls_last=True)).first()


@transaction.atomic
def activate(release: Release) -> None:
    """Switch in one step. Older loads, finished or not, are retired."""
    siblings = Release.objects.filter(collection=release.collection_id)
    list(siblings.select_for_update(no_key=True).order_by("pk"))
    release.refresh_from_db()
    if release.state != Release.State.LOADING:
        raise Refused(SUPERSEDED)
    if not release.curated_rows:
        raise Refused("This file has no curated rows, so there is nothing in it for the model to use.")
    siblings.filter(pk__lt=release.pk).update(state=Release.State.RETIRED)
    release.state, release.loaded_at = Release.State.ACTIVE, timezone.now()
    release.save()


def abandon(release: Release) -> None:
    Release.objects.filter(pk=release.pk, state=Release.State.LOADING).update(state=Release.State.RETIRED)


def purge_retired() -> Iterator[None]:
    """Delete retired releases' rows, a few at each turn, so that no transaction keeps reviewers waiting."""
    for release in Release.objects.filter(state=Release.State.RETIRED):
        for model in (CuratedRelation, InferredRelation, Term):
            rows: QuerySet[Any] = model.objects.filter(release=release)
            while model.objects.filter(pk__in=rows.values("pk")[:PURGE_ROWS]).delete()[0]:
                let_others_write()
                yield


@transaction.atomic
def load_private(collection: Collection, name: str, rows: Iterable[EvidenceRow]) -> Release:
    """Knowledge that takes CTD's place in this collection, and reaches no other."""
    given = list(rows)
    curated = [row for row in given if row.type != INFERRED]
    inferred = [(row.chemical, row.disease, 1) for row in given if row.type == INFERRED]
    release = Release.objects.create(
        collection=collection, name=name, curated_rows=len(curated), inferred_rows=len(inferred)
    )
    insert_rows(CuratedRelation, EvidenceRow._fields, curated, release_id=release.pk)
    insert_rows(InferredRelation, ("chemical", "disease", "genes"), inferred, release_id=release.pk)
    activate(release)
    return release
