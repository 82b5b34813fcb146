"""Which of two models agrees better with a team's own decisions."""

from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

from django.core.exceptions import ValidationError
from django.db import transaction

from cid_model.evaluation.scores import Counts, count
from curator.accounts.models import Collection, User
from curator.extraction.bundles import active_bundle
from curator.extraction.models import Bundle
from curator.extraction.trials import start_trial
from curator.jobs.models import Job
from curator.review.models import SETTLED, Comparison, Outcome
from curator.review.statistics import judged

MOST_ARTICLES = 2000


class Figures(NamedTuple):
    counts: Counts
    average_precision: float
    pairs: int


@transaction.atomic
def compare(user: User, collection: Collection, other: Bundle | None) -> Comparison:
    """Both models score afresh, with the same mentions and knowledge. None is the shipped one."""
    current = active_bundle()
    if other == current:
        raise ValidationError("That model is the one in use. Choose another to compare it with.")
    settled = judged(collection, SETTLED).order_by("-article_id").values_list("article_id", flat=True)
    articles = list(settled.distinct()[:MOST_ARTICLES])
    if not articles:
        raise ValidationError("That collection has no accepted or rejected pairs to compare the models on.")
    first, second = (start_trial(collection, user, bundle, articles) for bundle in (current, other))
    return Comparison.objects.create(collection=collection, current_job=first, other_job=second)


def figures(trial: Job) -> Figures:
    """Over the pairs that the team has settled. A therapeutic pair is not an induced disease."""
    scores = trial.trial_scores.filter(candidate__outcome__in=SETTLED)
    rows = list(scores.values_list("candidate", "candidate__outcome", "predicted", "score"))
    accepted = {pk for pk, outcome, _, _ in rows if outcome == Outcome.ACCEPTED}
    predicted = {pk for pk, _, is_predicted, _ in rows if is_predicted}
    ranked = sorted(((score, pk in accepted) for pk, _, _, score in rows), reverse=True)
    return Figures(count(accepted, predicted), _average_precision(ranked), len(rows))


def _average_precision(ranked: list[tuple[float, bool]]) -> float:
    """Pairs with the same score are taken together, so that their order can't flatter a model."""
    area, read, found = 0.0, 0, 0
    for _, group in groupby(ranked, itemgetter(0)):
        labels = [label for _, label in group]
        read, found = read + len(labels), found + sum(labels)
        area += sum(labels) * found / read
    return area / max(found, 1)
