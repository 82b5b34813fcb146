"""Articles that a lead has set aside for one curator."""

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet

from curator.accounts.models import Collection, QueueOrder, Role, User
from curator.corpus.models import QUEUED, Article
from curator.review.models import Reading

ASSIGNED = Q(assigned_by__isnull=False, finished_at=None)
ORDERING: dict[str, tuple[str, ...]] = {
    QueueOrder.NEW: ("-expected_new", "id"),
    QueueOrder.SCORE: ("-top_score", "id"),
    QueueOrder.UNCERTAINTY: ("-uncertainty", "id"),
    QueueOrder.UPLOAD: ("id",),
}
MAX_ASSIGNED = 10_000


def curators(collection: Collection) -> QuerySet[User]:
    roles = (Role.LEAD, Role.CURATOR)
    members = User.objects.filter(memberships__collection=collection, memberships__role__in=roles)
    return members.filter(is_active=True).order_by("username")


@transaction.atomic
def assign(
    lead: User,
    collection: Collection,
    articles: QuerySet[Article],
    curator: User | None,
    *,
    limit: int | None = None,
) -> int:
    """Give the curator the best `limit` of `articles` that are free. No curator takes assignments back."""
    # Two leads who assign at once take turns, so that no article goes to two curators.
    Collection.objects.select_for_update(no_key=True).get(pk=collection.pk)
    if curator is None:
        return collection.readings.filter(ASSIGNED, article__in=articles).update(assigned_by=None)
    if not curators(collection).filter(pk=curator.pk).exists():
        raise ValidationError(f"{curator} can't curate this collection. Give them the curator role first.")
    taken = Reading.objects.filter(ASSIGNED | Q(curator=curator, finished_at__isnull=False))
    free = articles.filter(QUEUED, ~Exists(taken.filter(article=OuterRef("pk"))), collection=collection)
    best = free.order_by(*ORDERING[collection.queue_order]).values_list("pk", flat=True)
    readings = Reading.objects.bulk_create(
        [
            Reading(collection=collection, article_id=pk, curator=curator, assigned_by=lead)
            for pk in best[: min(limit or MAX_ASSIGNED, MAX_ASSIGNED)]
        ],
        batch_size=1000,
        update_conflicts=True,
        unique_fields=["article", "curator"],
        update_fields=["assigned_by"],
    )
    return len(readings)


def take_back(curator: User, collection: Collection | None = None) -> int:
    """Return the curator's assignments to the queue, in one collection or in all."""
    readings = collection.readings if collection else Reading.objects
    return readings.filter(ASSIGNED, curator=curator).update(assigned_by=None)


def assigned_to(articles: QuerySet[Article], user: User) -> QuerySet[Article]:
    return articles.filter(pk__in=Reading.objects.filter(ASSIGNED, curator=user).values("article"))


def skipped_by(articles: QuerySet[Article], user: User) -> QuerySet[Article]:
    return articles.filter(readings__curator=user, readings__state=Reading.State.SKIPPED)
