from collections.abc import Iterator

from django.db.models import QuerySet

from cid_model.documents import Document
from curator.corpus.models import Article

PAGE = 500
FIELDS = ("pmid", "label", "title", "abstract", "mention_rows", "relation_rows", "journal", "year", "doi")


def documents(articles: QuerySet[Article]) -> Iterator[tuple[int, Document]]:
    """Each article's key and document, in upload order and flat memory. Relations are the file's."""
    last = 0
    # Without its collection's key, a collection's own `articles` would fetch that row by row.
    while page := list(articles.filter(pk__gt=last).order_by("pk").only("collection", *FIELDS)[:PAGE]):
        yield from ((article.pk, article.document) for article in page)
        last = page[-1].pk
