from typing import Any

from django import forms
from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.template.defaultfilters import pluralize
from django.utils import timezone
from django.views.decorators.http import require_POST, require_safe

from curator.accounts.access import Action, get_collection, signed_in
from curator.accounts.models import Collection, User
from curator.review import assignments, readings, statistics
from curator.review.filters import ArticleFilter
from curator.review.models import Reading, State
from curator.review.queue import ORDERS, waiting
from curator.web.refusals import cleaned, refusals_as_messages
from curator.web.tally import tally
from curator.web.team import plots, tones

SHOWN = 8


class AssignForm(forms.Form):
    curator = forms.ModelChoiceField(User.objects.none(), empty_label=None)
    limit = forms.IntegerField(label="Articles", min_value=1, max_value=assignments.MAX_ASSIGNED, initial=50)

    def __init__(self, collection: Collection, *args: Any) -> None:
        super().__init__(*args)
        self.fields["curator"].queryset = assignments.curators(collection)  # type: ignore[attr-defined]


@require_safe
def queue(request: HttpRequest, collection_id: int) -> HttpResponse:
    collection = get_collection(request.user, collection_id)
    order = request.GET.get("order", "")
    order = order if order in ORDERS else collection.queue_order
    progress, points = tally(collection), statistics.expected_yield(collection)
    columns = ("collection", "pmid", "label", "title", "state", "expected_new", "top_score")
    present = Reading.objects.filter(lease_until__isnull=False, lease_until__gt=timezone.now())
    leases = present.values_list("curator", "article", "collection")
    reading_now = {curator: article for curator, article, where in leases if where == collection.pk}
    workloads = statistics.workloads(collection, list(assignments.curators(collection)))
    context = {
        "collection": collection,
        "progress": progress,
        "states": tones.state_bar(progress.by_state),
        "order": order,
        "orders": ORDERS.items(),
        "articles": waiting(signed_in(request.user), collection, order).only(*columns)[:SHOWN],
        "unread": points[-1][0],
        "expected": points[-1][1],
        "curve": plots.curve(points),
        "half": statistics.articles_for(0.5, points),
        "most": statistics.articles_for(0.9, points),
        "workloads": [(workload, reading_now.get(workload.curator.pk)) for workload in workloads],
        "second": collection.articles.filter(state=State.SECOND).count(),
        "form": AssignForm(collection),
    }
    return render(request, "team/queue.html", context)


@require_POST
def assign(request: HttpRequest, collection_id: int) -> HttpResponse:
    collection, lead = get_collection(request.user, collection_id, Action.MANAGE), signed_in(request.user)
    with refusals_as_messages(request):
        chosen = cleaned(AssignForm(collection, request.POST))
        within = ArticleFilter(request.POST, collection.articles.all(), user=lead)
        cleaned(within.form)
        count = assignments.assign(lead, collection, within.qs, chosen["curator"], limit=chosen["limit"])
        if not count:
            raise ValidationError("No waiting article matches that is not assigned already.")
        messages.success(request, f"Assigned {count:,} article{pluralize(count)} to {chosen['curator']}.")
    return redirect("team:queue", collection_id)


@require_POST
def take_back(request: HttpRequest, collection_id: int, user_id: int) -> HttpResponse:
    collection = get_collection(request.user, collection_id, Action.MANAGE)
    count = assignments.take_back(get_object_or_404(User, pk=user_id), collection)
    messages.success(request, f"Returned {count:,} article{pluralize(count)} to the queue.")
    return redirect("team:queue", collection_id)


@require_POST
def waive(request: HttpRequest, collection_id: int) -> HttpResponse:
    collection = get_collection(request.user, collection_id, Action.MANAGE)
    count = readings.waive_second_readings(signed_in(request.user), collection)
    messages.success(request, f"The first reading now stands for {count:,} article{pluralize(count)}.")
    return redirect("team:queue", collection_id)
