"""The review page, and the steps from one article to another."""

from django import forms
from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from curator.accounts.access import Action, get_collection, get_within, may, signed_in
from curator.accounts.models import Collection, QueueOrder
from curator.corpus.models import Article
from curator.jobs.progress import no_worker
from curator.knowledge.status import pair_knowledge
from curator.knowledge.vocabulary import current_mesh
from curator.review import queue
from curator.review.models import FINISHED, MAX_NOTE, Reason
from curator.review.verdicts import PairVerdicts, article_verdicts
from curator.web.next_articles import matching_articles, queue_query
from curator.web.pairs import Pair
from curator.web.passages import Passages
from curator.web.refusals import refusals_as_text
from curator.web.shortlist import BATCH, shortlist
from curator.web.tally import tally


class Shown(forms.Form):
    pairs = forms.IntegerField(required=False, min_value=1, max_value=10**6)
    pair = forms.IntegerField(required=False, min_value=1, max_value=2**62)


def get_article(request: HttpRequest, article_id: int, action: Action = Action.READ) -> Article:
    return get_within(request.user, Article.objects.all(), article_id, action)


def to_article(article: Article, query: QueryDict) -> HttpResponse:
    return redirect(reverse("review", args=[article.pk], query=query))


@never_cache
def review(request: HttpRequest, article_id: int) -> HttpResponse:
    user, article = signed_in(request.user), get_article(request, article_id)
    collection, editable = article.collection, may(article.collection, Action.CURATE)
    shown = Shown(request.GET)
    shown.is_valid()
    unfolded, linked = shown.cleaned_data.get("pairs") or 0, shown.cleaned_data.get("pair")

    presence = queue.open_article(user, article) if editable else None
    verdicts = article_verdicts(user, article)
    listed = shortlist(article, user, [*verdicts, *filter(None, [linked])], unfolded)
    candidates = listed.prominent + listed.less_likely
    known = pair_knowledge(collection, [(c.chemical_mesh, c.disease_mesh) for c in candidates], article.paper)
    passages = Passages(article, candidates, current_mesh())
    pairs = [
        Pair(c, verdicts.get(c.pk, PairVerdicts()), known[c.chemical_mesh, c.disease_mesh], passages)
        for c in candidates
    ]
    query = queue_query(request.GET)
    context = {
        "article": article,
        "collection": collection,
        "editable": editable,
        "presence": presence,
        "finished": presence and presence.mine and presence.mine.state in FINISHED,
        "progress": tally(collection),
        "passages": passages,
        "prominent": pairs[: len(listed.prominent)],
        "less_likely": pairs[len(listed.prominent) :],
        "less_likely_count": listed.rest,
        "more_pairs": unfolded + BATCH if listed.rest > len(listed.less_likely) else None,
        "without_ctd": pairs and pairs[0].knowledge.status is None,
        "longest_note": MAX_NOTE,
        "reasons": Reason.choices,
        "query": query.urlencode(),
        "filtered": query.keys() - {"order"},
    }
    return render(request, "review/page.html", context)


def _go_on(request: HttpRequest, collection: Collection, query: QueryDict) -> HttpResponse:
    user, filtered = signed_in(request.user), query.keys() - {"order"}
    order = query.get("order") if query.get("order") in QueueOrder.values else None
    within = matching_articles(user, collection, query).qs if filtered else None
    if article := queue.next_article(user, collection, order, within):
        return to_article(article, query)
    return redirect(reverse("queue_empty", args=[collection.pk], query=query))


@require_POST
def next_article(request: HttpRequest, collection_id: int) -> HttpResponse:
    collection = get_collection(request.user, collection_id, Action.CURATE)
    # The article list sends its filter in the form, and links carry it in the address.
    given = QueryDict(request.POST.get("within") or request.GET.urlencode(), mutable=True)
    if "order" in request.POST:
        given["order"] = request.POST["order"] if request.POST["order"] != collection.queue_order else ""
    return _go_on(request, collection, queue_query(given))


def queue_empty(request: HttpRequest, collection_id: int) -> HttpResponse:
    collection = get_collection(request.user, collection_id)
    context = {
        "collection": collection,
        "progress": queue.progress(collection),
        "filtered": queue_query(request.GET).keys() - {"order"},
    }
    return render(request, "review/queue_empty.html", context)


@require_POST
@refusals_as_text
def step(request: HttpRequest, article_id: int) -> HttpResponse:
    user, article = signed_in(request.user), get_article(request, article_id, Action.CURATE)
    query = queue_query(request.GET)
    match request.POST.get("step"):
        case "done" | "nothing" | "full_text" as state:
            queue.finish(user, article, state)
        case "skip":
            queue.skip(user, article)
        case "next":
            pass
        case "reopen":
            queue.reopen(user, article)
            return to_article(article, query)
        case "back":
            previous = queue.previous_article(user, article)
            if previous is None:
                messages.info(request, "You have finished no article before this one.")
            return to_article(previous or article, query)
        case _:
            raise ValidationError("There is no such step.")
    return _go_on(request, article.collection, query)


@require_POST
@refusals_as_text
def heartbeat(request: HttpRequest, article_id: int) -> HttpResponse:
    queue.open_article(signed_in(request.user), get_article(request, article_id, Action.CURATE))
    return HttpResponse(status=204)


@never_cache
def scores(request: HttpRequest, article_id: int) -> HttpResponse:
    """Says 202 while the article waits for a worker."""
    article = get_article(request, article_id)
    if article.awaits_scores and not article.scoring_failed:
        text = "No worker is running, so the scores wait until one starts." if no_worker() else ""
        return HttpResponse(text, status=202, content_type="text/plain; charset=utf-8")
    return HttpResponse(status=204)
