"""Which of an article's candidates the review page lists, and on which side of the fold."""

from collections.abc import Collection
from typing import NamedTuple

from django.db.models import F, Q

from curator.accounts.models import User
from curator.corpus.models import Article
from curator.extraction.models import IN_TEXT, Candidate

BATCH = 100  # An article may have tens of thousands of pairs.
BY_FILE = Q(file_relation__gt="")
BY_MODEL = IN_TEXT & (
    Q(predicted=True) | Q(prediction__probably_treats=True) | Q(prediction__set_aside_for__gt="")
)


class Shortlist(NamedTuple):
    prominent: list[Candidate]  # A person, the file or the model backs them.
    less_likely: list[Candidate]  # As many of the rest as were asked for.
    rest: int


def shortlist(article: Article, user: User, wanted: Collection[int], unfolded: int) -> Shortlist:
    """`wanted` are listed whatever their rank. With nothing prominent, the fold is opened unasked."""
    # In blind review, that another reader added a pair would give their finding away.
    by_people = Q(pk__in=wanted) | (Q(added_by=user) if article.blind else Q(added_by__isnull=False))
    ranked = (
        Candidate.objects.filter(article=article)
        .select_related("prediction")
        .order_by("-predicted", F("score").desc(nulls_last=True), "pk")
    )
    prominent = list(ranked.filter(by_people | BY_FILE | BY_MODEL)[:BATCH])
    if len(prominent) == BATCH:
        prominent += ranked.filter(by_people).exclude(pk__in=[pair.pk for pair in prominent])
    rest = ranked.filter(IN_TEXT | BY_FILE).exclude(pk__in=[pair.pk for pair in prominent])
    unfolded = unfolded or (0 if prominent else BATCH // 10)
    return Shortlist(prominent, list(rest[:unfolded]) if unfolded else [], rest.count())
