"""An article's review state. Its row is the lock under which its decisions and readings are written."""

from collections.abc import Collection

from django.db import connection
from django.db.models import QuerySet

from curator.corpus.models import Article
from curator.review.models import FINISHED, Reading, State

REVIEW_FIELDS = ("collection_id", "pmid", "version", "state", "double", "blind", "finished")
_GOLDEN_RATIO = 0.6180339887498949


def locking() -> QuerySet[Article]:
    return Article.objects.select_for_update(no_key=True).only(*REVIEW_FIELDS)


def lock(article_id: int) -> Article:
    """The reads behind every decision and every Next are SQL: the ORM is slow to build them."""
    clause = connection.ops.for_update_sql(no_key=True) if connection.features.has_select_for_update else ""
    columns = ", ".join(f'"{name}"' for name in REVIEW_FIELDS)
    [article] = Article.objects.raw(
        f"SELECT id, {columns} FROM corpus_article WHERE id = %s {clause}", [article_id]
    )
    return article


def readings(article: Article) -> list[Reading]:
    return list(Reading.objects.raw("SELECT * FROM review_reading WHERE article_id = %s", [article.pk]))


def lock_all(article_ids: Collection[int]) -> dict[int, Article]:
    # Workers take these locks in the same order, so that nobody deadlocks.
    return {article.pk: article for article in locking().filter(pk__in=article_ids).order_by("pk")}


def is_drawn(article_id: int, percent: int) -> bool:
    """Multiples of the golden ratio spread evenly, so any run of articles gets close to the share."""
    return article_id * _GOLDEN_RATIO % 1 * 100 < percent


def draw(article: Article, percent: int) -> None:
    """Choose single or double review. The choice is final once work on the article has begun."""
    if article.state == State.NEW:
        double = is_drawn(article.pk, percent)
        update(article, double=double, blind=double)


def move(article: Article, state: State) -> None:
    update(article, state=state.value, finished=state in FINISHED)


def update(article: Article, **fields: object) -> None:
    if any(getattr(article, name) != value for name, value in fields.items()):
        Article.objects.filter(pk=article.pk).update(**fields)
        for name, value in fields.items():
            setattr(article, name, value)


def copy_state(source: Article, target: Article) -> None:
    """Bring the caller's copy of the article up to date."""
    for name in ("state", "double", "blind", "finished"):
        setattr(target, name, getattr(source, name))
