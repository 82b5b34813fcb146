"""What an export leaves out, and why."""

from dataclasses import dataclass

from curator.accounts.models import Collection
from curator.review.models import EVIDENCE_TYPES, UNSETTLED, State
from curator.review.statistics import outcome_counts


@dataclass(frozen=True)
class Held:
    code: str
    count: int
    label: str
    cure: str


_CAUSES = {
    "disputed": ("Pairs that curators disagree on", "A lead settles them in adjudication."),
    "unsure": ("Pairs marked unsure", "A lead settles them in adjudication."),
    "held": ("Accepted pairs whose mentions were removed or relinked", "Accept each again to confirm it."),
    "blind": ("Articles still in blind double review", "Their relations follow when both readers finish."),
    "no_pmid": (
        "Accepted pairs in articles without a PMID",
        "The CTD layout needs one: give it on the article's page. The other layouts include these pairs.",
    ),
    "foreign_id": (
        "Accepted pairs with an ID from outside MeSH and OMIM",
        "The CTD layout can't carry them: relink the mention. The other layouts include these pairs.",
    ),
}


def held_back(collection: Collection) -> list[Held]:
    """Only the causes that apply."""
    counts = outcome_counts(collection, UNSETTLED)
    counts["blind"] = collection.articles.filter(state__in=(State.STARTED, State.SECOND), blind=True).count()
    if not collection.is_demo:
        uncitable = collection.articles.filter(pmid=None, candidates__outcome__in=EVIDENCE_TYPES)
        counts["no_pmid"] = uncitable.count()
    counts["foreign_id"] = collection.candidates.filter(foreign_id=True).count()
    return [Held(code, count, *_CAUSES[code]) for code, count in counts.items() if count]
