"""Everything that has happened to one pair in one article."""

from django.db.models import Q

from curator.accounts.models import User
from curator.extraction.models import Candidate, Prediction
from curator.review.models import Decision, Event
from curator.review.verdicts import visible_to


def history(user: User, candidate: Candidate) -> list[Prediction | Decision | Event]:
    """In no particular order, and without what others did on an article that is in blind review."""
    article = candidate.article
    concerning = ~Q(kind=Event.Kind.MENTIONS) | Q(detail__in=(candidate.chemical_id, candidate.disease_id))
    events = article.events.filter(concerning).select_related("user")
    if article.blind:
        events = events.filter(Q(user=user) | Q(kind__in=(Event.Kind.MENTIONS, Event.Kind.PMID)))
    decisions = candidate.decisions.filter(visible_to(user))
    return [
        *candidate.predictions.select_related("release").order_by("pk"),
        *decisions.select_related("curator").order_by("pk"),
        *events.order_by("pk"),
    ]
