"""Ending and reopening a curator's turn at an article, and lifting the blind after the second."""

from itertools import combinations

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils import timezone

from curator.accounts.models import Collection, User
from curator.corpus.models import Article
from curator.review import articles
from curator.review.assignments import ASSIGNED
from curator.review.models import ACCEPTING, FINISHED, BlindVerdicts, Decision, Event, Reading, State
from curator.review.outcomes import settle_article
from curator.review.verdicts import logs


@transaction.atomic
def finish(user: User, article: Article, state: str = State.DONE) -> None:
    """Records nothing about the pairs that the curator did not judge."""
    if state not in FINISHED:
        raise ValidationError(f"An article is finished as one of {', '.join(FINISHED)}.")
    locked = articles.lock(article.pk)
    if state == State.NOTHING and _has_accepted(user, locked):
        raise ValidationError("You accepted a pair in this article. Undo that, or finish it as usual.")
    articles.draw(locked, article.collection.double_review_percent)
    readings = articles.readings(locked)
    others = [r.state for r in readings if r.state in FINISHED and r.curator_id != user.pk]
    _end(user, locked, readings, state)
    if locked.blind and not others:
        articles.move(locked, State.SECOND)
    else:
        _close(locked, readings)
        if locked.blind:
            _reveal(locked)
    articles.copy_state(locked, article)


@transaction.atomic
def skip(user: User, article: Article) -> None:
    """The queue gives the article to the others instead."""
    locked = articles.lock(article.pk)
    readings = articles.readings(locked)
    if not any(r.curator_id == user.pk and r.state in FINISHED for r in readings):
        _end(user, locked, readings, Reading.State.SKIPPED)


@transaction.atomic
def reopen(user: User, article: Article) -> None:
    """Put the article back in the queue. Its decisions stay."""
    locked = articles.lock(article.pk)
    ended = Reading.objects.filter(article=locked, finished_at__isnull=False)
    finished_by_others = ended.filter(state__in=FINISHED).exclude(curator=user)
    # One blind reader's turn is not the other's to reopen.
    theirs = ended.none() if locked.blind else finished_by_others
    reopened = (ended.filter(curator=user) | theirs).update(
        state=Reading.State.OPEN, finished_at=None, assigned_by=None
    )
    if reopened:
        _record(user, locked, Event.Kind.REOPENED)
        if locked.state != State.NEW:
            articles.move(locked, State.SECOND if finished_by_others.exists() else State.STARTED)
    articles.copy_state(locked, article)


def waive_second_readings(lead: User, collection: Collection) -> int:
    """Let the first reading stand for every article that is waiting for a second."""
    waived = 0
    for pk in list(collection.articles.filter(state=State.SECOND).values_list("pk", flat=True)):
        with transaction.atomic():
            article = articles.lock(pk)
            if article.state == State.SECOND:
                articles.update(article, double=False, blind=False)
                _close(article, articles.readings(article))
                settle_article(article)
                _record(lead, article, Event.Kind.UNBLINDED)
                waived += 1
    return waived


def _close(article: Article, readings: list[Reading]) -> None:
    """The article takes the state of the reading that asks the most, and is nobody's assignment any more."""
    states = {reading.state for reading in readings}
    articles.move(article, next(s for s in (State.FULL_TEXT, State.DONE, State.NOTHING) if s in states))
    if any(reading.assigned_by_id and not reading.finished_at for reading in readings):
        Reading.objects.filter(ASSIGNED, article=article).update(assigned_by=None)


def _has_accepted(user: User, article: Article) -> bool:
    mine = logs(Decision.objects.filter(article=article, curator=user))
    return any(d.verdict in ACCEPTING for log in mine.values() for d in log.verdicts)


def _end(user: User, article: Article, readings: list[Reading], state: str) -> None:
    """Updates `readings` too."""
    mine = next((reading for reading in readings if reading.curator_id == user.pk), None)
    if mine is None:
        mine = Reading(collection_id=article.collection_id, article=article, curator=user)
        readings.append(mine)
    if mine.state != state:  # Otherwise this is a retry.
        mine.state, mine.finished_at, mine.lease_until = state, timezone.now(), None
        mine.save(update_fields=["state", "finished_at", "lease_until"] if mine.pk else None)
        _record(user, article, state)


def _record(user: User, article: Article, kind: str) -> None:
    Event.objects.create(collection_id=article.collection_id, article=article, user=user, kind=kind)


def _reveal(article: Article) -> None:
    articles.update(article, blind=False)
    BlindVerdicts.objects.bulk_create(
        BlindVerdicts(
            collection_id=article.collection_id,
            first_id=first.curator_id,
            second_id=second.curator_id,
            first_verdict=first.verdict,
            second_verdict=second.verdict,
        )
        for log in settle_article(article)
        for first, second in combinations(sorted(log.verdicts, key=lambda d: d.curator_id), 2)
    )
