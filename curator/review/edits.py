"""What a change to an article's mentions means for the decisions that rested on them."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from cid_model.documents import CHEMICAL, DISEASE
from curator.accounts.models import User
from curator.corpus.models import Article
from curator.review import articles
from curator.review.models import Event
from curator.review.outcomes import settle_article


@contextmanager
def editing(user: User, article: Article) -> Iterator[None]:
    """Wrap every edit. An accepted pair that loses a mention is held until someone accepts it again."""
    rows = articles.locking().only(*articles.REVIEW_FIELDS, "mention_rows")
    with transaction.atomic():
        before = rows.get(pk=article.pk)
        yield
        after = rows.get(pk=article.pk)
        lost = {(kind, concept) for kind, concept, _, _ in _links(before) - _links(after)}
        events = [(Event.Kind.MENTIONS, concept) for _, concept in sorted(lost)]
        if after.pmid != before.pmid:
            events.append((Event.Kind.PMID, str(after.pmid)))
        Event.objects.bulk_create(
            Event(collection_id=after.collection_id, article=after, user=user, kind=kind, detail=detail)
            for kind, detail in events
        )
        if lost:
            after.candidates.filter(
                Q(chemical_id__in=[concept for kind, concept in lost if kind == CHEMICAL])
                | Q(disease_id__in=[concept for kind, concept in lost if kind == DISEASE])
            ).update(mentions_changed_at=timezone.now())
            settle_article(after)


def _links(article: Article) -> set[tuple[str, str, int, int]]:
    return {(m.type, concept, m.start, m.end) for m in article.mentions for concept in m.ids}
