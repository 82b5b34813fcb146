"""Handing out articles, the most valuable first, to one curator at a time."""

from datetime import timedelta
from typing import NamedTuple

from django.core.exceptions import ValidationError
from django.db import connection, transaction
from django.db.models import BooleanField, Count, QuerySet, Sum
from django.db.models.expressions import RawSQL
from django.utils import timezone

from curator.accounts.models import Collection, QueueOrder, User
from curator.corpus.models import QUEUED, Article
from curator.review import articles
from curator.review.assignments import ASSIGNED, ORDERING, assign, assigned_to, skipped_by
from curator.review.models import FINISHED, Reading, State
from curator.review.readings import finish, reopen, skip

__all__ = ["assign", "assigned_to", "finish", "reopen", "skip", "skipped_by"]

ORDERS = dict(QueueOrder.choices)
LEASE = timedelta(minutes=15)

# As SQL, because the ORM takes longer to build these than the database takes to answer them.
_FREE = """NOT EXISTS (
    SELECT 1 FROM review_reading r WHERE r.article_id = corpus_article.id AND (
        r.curator_id = %s AND r.finished_at IS NOT NULL
        OR r.curator_id <> %s
            AND (r.assigned_by_id IS NOT NULL AND r.finished_at IS NULL OR r.lease_until > %s)
    )
)"""
_ANY_ASSIGNED = """SELECT id FROM review_reading WHERE collection_id = %s AND curator_id = %s
    AND assigned_by_id IS NOT NULL AND finished_at IS NULL LIMIT 1"""


class Presence(NamedTuple):
    mine: Reading | None
    holder: User | None  # Someone else who has the article open.


class Progress(NamedTuple):
    total: int
    finished: int
    by_state: dict[str, int]
    expected_new: float  # Relations new to CTD that the model expects in the articles nobody has finished.


def waiting(
    user: User, collection: Collection, order: str | None = None, within: QuerySet[Article] | None = None
) -> QuerySet[Article]:
    """The articles that the queue would give this user, best first."""
    ordering = ORDERING.get(order or collection.queue_order)
    if ordering is None:
        raise ValidationError(f"The order is one of {', '.join(ORDERS)}.")
    now = connection.ops.adapt_datetimefield_value(timezone.now())
    free = RawSQL(_FREE, [user.pk, user.pk, now], output_field=BooleanField())
    pool = Article.objects.all() if within is None else within
    return pool.filter(QUEUED, free, collection=collection).order_by(*ordering)


def next_article(
    user: User, collection: Collection, order: str | None = None, within: QuerySet[Article] | None = None
) -> Article | None:
    """Lease the best waiting article, the user's assignments first. Its text is deferred."""
    queue = waiting(user, collection, order, within)
    choices = [queue]
    if Reading.objects.raw(_ANY_ASSIGNED, [collection.pk, user.pk]):
        assignments = collection.readings.filter(ASSIGNED, curator=user)
        choices.insert(0, queue.filter(pk__in=assignments.values("article")))
    for choice in choices:
        # Another curator can take an article between the choice and the lock. Then it is no longer waiting.
        while pk := choice.values_list("pk", flat=True).first():
            with transaction.atomic():
                article = articles.lock(pk)
                if not article.finished and _lease(user, article, collection).holder is None:
                    return article
    return None


def open_article(user: User, article: Article) -> Presence:
    """Take or renew the lease, unless someone else has it or there is nothing left for this user to do."""
    presence = _presence(user, article)
    mine = presence.mine
    fresh = mine and mine.lease_until and mine.lease_until > timezone.now() + LEASE * 0.9
    if fresh or presence.holder or article.finished or (mine and mine.finished_at):
        return presence
    with transaction.atomic():
        locked = articles.lock(article.pk)
        presence = _lease(user, locked, article.collection)
    articles.copy_state(locked, article)
    return presence


def previous_article(user: User, article: Article) -> Article | None:
    """The article that the user finished or skipped before this one."""
    ended = Reading.objects.filter(collection=article.collection_id, curator=user, finished_at__isnull=False)
    if this := ended.filter(article=article).first():
        ended = ended.filter(finished_at__lt=this.finished_at)
    before = ended.select_related("article").order_by("-finished_at").first()
    return before.article if before else None


def progress(collection: Collection) -> Progress:
    rows = collection.articles.values_list("state").annotate(count=Count("*"), expected=Sum("expected_new"))
    by_state = dict.fromkeys(State.values, 0) | {state: count for state, count, _ in rows}
    expected = sum(expected for state, _, expected in rows if state in (State.NEW, State.STARTED))
    return Progress(sum(by_state.values()), sum(by_state[state] for state in FINISHED), by_state, expected)


def _presence(user: User, article: Article) -> Presence:
    now = timezone.now()
    readings = articles.readings(article)
    mine = next((r for r in readings if r.curator_id == user.pk), None)
    held = next((r for r in readings if r is not mine and r.lease_until and r.lease_until > now), None)
    return Presence(mine, held.curator if held else None)


def _lease(user: User, article: Article, collection: Collection) -> Presence:
    mine, holder = _presence(user, article)
    if holder:
        return Presence(mine, holder)
    articles.draw(article, collection.double_review_percent)
    # A curator reads one article at a time, so browsing keeps nothing from the others.
    Reading.objects.filter(curator=user, lease_until__isnull=False).update(lease_until=None)
    mine = mine or Reading(collection=collection, article=article, curator=user)
    mine.lease_until = timezone.now() + LEASE
    mine.save(update_fields=["lease_until"] if mine.pk else None)
    return Presence(mine, None)
