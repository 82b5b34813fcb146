from collections import defaultdict

from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.vary import vary_on_headers

from curator.accounts.access import get_collection, signed_in
from curator.accounts.models import QueueOrder
from curator.corpus.models import Article
from curator.extraction.models import Candidate
from curator.jobs.models import OPEN, Job
from curator.knowledge.releases import active_release
from curator.web.next_articles import matching_articles, queue_query
from curator.web.paging import Page, page_of
from curator.web.tally import tally

PAGE_SIZE = 25
PAIRS_A_ROW = 2
MOST_COUNTED = 1_000  # Counting every match of a common word would take longer than finding a page of them.
COLUMNS = ["pmid", "label", "title", "journal", "year", "state", "scored", "scoring_failed", "new_count"]


def _with_pairs(articles: list[Article]) -> list[tuple[Article, list[tuple[str, str]], int]]:
    """Each article, its strongest predicted pairs, and how many more it has."""
    predicted = Candidate.objects.filter(article__in=[article.pk for article in articles], predicted=True)
    pairs = defaultdict(list)
    for article_id, *names in predicted.order_by("-score").values_list(
        "article", "chemical_name", "disease_name"
    ):
        pairs[article_id].append((names[0], names[1]))
    return [(a, pairs[a.pk][:PAIRS_A_ROW], len(pairs[a.pk][PAIRS_A_ROW:])) for a in articles]


def _count(matching: QuerySet[Article], page: Page[Article]) -> str:
    if page.rows and not (page.before or page.after):
        return str(len(page.rows))
    count = matching.order_by().values("pk")[: MOST_COUNTED + 1].count()
    return f"Over {MOST_COUNTED:,}" if count > MOST_COUNTED else f"{count:,}"


@vary_on_headers("HX-Request")
def articles(request: HttpRequest, collection_id: int) -> HttpResponse:
    collection = get_collection(request.user, collection_id)
    query, progress = queue_query(request.GET), tally(collection)
    chosen = matching_articles(signed_in(request.user), collection, query)
    page = page_of(request, chosen.qs.only("collection", *COLUMNS), PAGE_SIZE)
    filtered = bool(query.keys() - {"order"})
    matches = _count(chosen.qs, page) if filtered else f"{progress.total:,}"
    context = {
        "collection": collection,
        "form": chosen.form,
        "page": page,
        "rows": _with_pairs(page.rows),
        "has_ctd": active_release(collection) is not None,
        "filtered": filtered,
        "matches": matches,
        "progress": progress,
        "query": query.urlencode(),
        "orders": QueueOrder.choices,
        "order": query.get("order", collection.queue_order),
        "importing": collection.jobs.filter(state__in=OPEN, kind__in=(Job.Kind.IMPORT, Job.Kind.FETCH)).last,
    }
    fragment = "#results" if "HX-Request" in request.headers else ""
    return render(request, f"collections/articles.html{fragment}", context)
