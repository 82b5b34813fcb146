"""A team's accepted relations. Rows are replaced, never updated: workers notice a change by their keys."""

from typing import Any

from django.db.models import QuerySet

from curator.knowledge.models import TeamRelation


def record_outcome(
    collection_id: int, paper: int, chemical: str, disease: str, type: str | None, replacing: bool = True
) -> None:
    """`type` is the accepted evidence type, or None when the pair is not, or no longer, accepted.

    A caller that knows it was not accepted before saves a query with `replacing=False`.
    """
    pair = {"collection_id": collection_id, "paper": paper, "chemical": chemical, "disease": disease}
    if replacing:
        TeamRelation.objects.filter(**pair).exclude(type=type or "").delete()
    if type:
        TeamRelation.objects.bulk_create([TeamRelation(**pair, type=type)], ignore_conflicts=True)


def rekey(rows: QuerySet[TeamRelation], **changes: Any) -> None:
    """Follow an article to its PMID, or a concept to its new ID."""
    kept = rows.values("collection_id", "paper", "chemical", "disease", "type")
    moved = [TeamRelation(**{**row, **changes}) for row in kept]
    rows.delete()
    TeamRelation.objects.bulk_create(moved, ignore_conflicts=True)
