"""The dashboard's figures. They come from outcomes, so they give away nothing about a blind review."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date, datetime, time, timedelta
from itertools import pairwise
from math import ceil

from django.db.models import Count, F, FloatField, Func, Q, QuerySet, Sum
from django.utils import timezone

from curator.accounts.models import Collection, User
from curator.extraction.models import Candidate
from curator.knowledge.models import CtdStatus
from curator.review.assignments import ASSIGNED
from curator.review.models import FINISHED, Outcome, Reading, State

BANDS = 10
YIELD_STEPS = 50  # Articles within a fiftieth of a relation of each other count as equal.


def judged(collection: Collection, outcomes: Sequence[str]) -> QuerySet[Candidate]:
    # The first condition lets SQLite see that its partial index applies.
    return collection.candidates.filter(outcome__gt="", outcome__in=outcomes)


def outcome_counts(collection: Collection, outcomes: Sequence[str]) -> dict[str, int]:
    counted = judged(collection, outcomes).values_list("outcome").annotate(count=Count("*"))
    return {str(outcome): 0 for outcome in outcomes} | dict(counted)


@dataclass
class Tally:
    """Pairs by outcome, rejections by reason, and settled pairs by the score that was on screen."""

    outcomes: Counter[str] = field(default_factory=Counter)
    accepted_by_status: Counter[str] = field(default_factory=Counter)
    reasons: Counter[str] = field(default_factory=Counter)
    settled_by_band: list[int] = field(default_factory=lambda: [0] * BANDS)
    accepted_by_band: list[int] = field(default_factory=lambda: [0] * BANDS)

    @property
    def new_to_ctd(self) -> int:
        return self.accepted_by_status[CtdStatus.NEW]


def tally(collection: Collection) -> Tally:
    rows = collection.candidates.filter(outcome__gt="").annotate(band=_band("judged_score", BANDS))
    groups = rows.values_list("outcome", "reject_reason", "ctd_status", "band").annotate(count=Count("*"))
    result = Tally()
    for outcome, reason, status, index, count in groups:
        result.outcomes[outcome] += count
        if outcome == Outcome.REJECTED:
            result.reasons[reason] += count
        if outcome == Outcome.ACCEPTED:
            result.accepted_by_status[status] += count
        if index is not None:  # Only a settled pair has a judged score.
            index = min(int(index), BANDS - 1)
            result.settled_by_band[index] += count
            result.accepted_by_band[index] += count * (outcome == Outcome.ACCEPTED)
    return result


@dataclass(frozen=True)
class Workload:
    curator: User
    assigned: int
    finished: int
    this_week: int


def workloads(collection: Collection, curators: Sequence[User]) -> list[Workload]:
    """For these curators, and for anyone else who has finished articles or still has assignments."""
    readings = collection.readings.values_list("curator")
    assigned = dict(readings.filter(ASSIGNED).annotate(count=Count("*")))
    recent = Q(finished_at__gte=_midnight(timezone.localdate() - timedelta(days=6)))
    ended = readings.filter(state__in=FINISHED).annotate(count=Count("*"), week=Count("state", filter=recent))
    finished = {pk: (count, week) for pk, count, week in ended}
    former = User.objects.filter(pk__in={*assigned, *finished} - {user.pk for user in curators})
    return [
        Workload(user, assigned.get(user.pk, 0), *finished.get(user.pk, (0, 0)))
        for user in (*curators, *former)
    ]


def throughput(collection: Collection, days: int) -> list[tuple[date, int]]:
    """Readings finished on each of the last days, in the site's time zone."""
    dates = [timezone.localdate() - timedelta(days=back) for back in range(days - 1, -2, -1)]
    starts = [_midnight(day) for day in dates]
    finished = Reading.objects.filter(collection=collection, state__in=FINISHED)
    # A range count a day reads only the index, where grouping by date would convert every row's time.
    return [
        (day, finished.filter(finished_at__gte=start, finished_at__lt=end).count())
        for day, start, end in zip(dates, starts, starts[1:], strict=False)
    ]


def expected_yield(collection: Collection) -> list[tuple[int, float]]:
    """Articles read and new relations expected by then, if the unread ones are taken best first."""
    unread = collection.articles.filter(state__in=(State.NEW, State.STARTED))
    steps = unread.annotate(step=_band("expected_new", YIELD_STEPS)).values_list("step")
    points = [(0, 0.0)]
    for _, count, expected in steps.annotate(count=Count("*"), sum=Sum("expected_new")).order_by("-step"):
        points.append((points[-1][0] + count, points[-1][1] + expected))
    return points


def articles_for(share: float, points: Sequence[tuple[int, float]]) -> int:
    """How far along `expected_yield` that share of the relations is reached."""
    goal = share * points[-1][1]
    for (read, found), (next_read, next_found) in pairwise(points):
        if found < goal <= next_found:
            return read + ceil((next_read - read) * (goal - found) / (next_found - found))
    return 0


def _midnight(day: date) -> datetime:
    return timezone.make_aware(datetime.combine(day, time.min))


def _band(name: str, per_unit: int) -> Func:
    """A floor. Django's own calls into Python on some SQLites, and its `Round` is slow on PostgreSQL."""
    return Func(F(name) * per_unit - 0.499999, function="ROUND", output_field=FloatField())
