"""The administrator's models: adding one, comparing it with the one in use, and switching."""

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST, require_safe

from curator.accounts.access import (
    collections_of,
    get_collection,
    get_within,
    require_administrator,
    signed_in,
)
from curator.extraction.bundles import add_bundle, current_model, shipped_model, switch_to
from curator.extraction.models import Bundle
from curator.jobs.models import State
from curator.review import comparison as comparisons
from curator.review.models import Comparison
from curator.web.refusals import cleaned, refusals_as_messages

RECENT = 10


class AddForm(forms.Form):
    file = forms.FileField(
        label="Bundle", help_text="A zip or tar archive of the folder that training wrote."
    )


class BundleForm(forms.Form):
    bundle = forms.ModelChoiceField(Bundle.objects.all(), required=False)  # None is the shipped model.


class CompareForm(BundleForm):
    collection = forms.IntegerField()


@require_safe
def models(request: HttpRequest) -> HttpResponse:
    require_administrator(request.user)
    collections = collections_of(request.user)
    recent = Comparison.objects.filter(collection__in=collections.values("pk")).select_related("collection")
    context = {
        "shipped": shipped_model(),
        "current": current_model(),
        "bundles": Bundle.objects.select_related("added_by").order_by("-pk"),
        "collections": collections.order_by("name"),
        "comparisons": recent.select_related("current_job", "other_job").order_by("-pk")[:RECENT],
        "form": AddForm(),
    }
    return render(request, "team/models.html", context)


@require_POST
def add(request: HttpRequest) -> HttpResponse:
    require_administrator(request.user)
    with refusals_as_messages(request):
        bundle = add_bundle(signed_in(request.user), cleaned(AddForm(request.POST, request.FILES))["file"])
        messages.success(request, f"Added {bundle}. It scores nothing until you switch to it.")
    return redirect("team:models")


@require_POST
def switch(request: HttpRequest) -> HttpResponse:
    require_administrator(request.user)
    with refusals_as_messages(request):
        switch_to(cleaned(BundleForm(request.POST))["bundle"])
        name = current_model().name
        messages.success(
            request, f"{name} scores from now on. Each collection’s Import page offers to rescore."
        )
    return redirect("team:models")


@require_POST
def compare(request: HttpRequest) -> HttpResponse:
    require_administrator(request.user)
    with refusals_as_messages(request):
        data = cleaned(CompareForm(request.POST))
        collection = get_collection(request.user, data["collection"])
        started = comparisons.compare(signed_in(request.user), collection, data["bundle"])
        return redirect("team:comparison", started.pk)
    return redirect("team:models")


@require_safe
def comparison(request: HttpRequest, comparison_id: int) -> HttpResponse:
    require_administrator(request.user)
    found = get_within(
        request.user, Comparison.objects.select_related("current_job", "other_job"), comparison_id
    )
    jobs = [found.current_job, found.other_job]
    ready = all(job.state == State.SUCCEEDED for job in jobs)
    context = {
        "comparison": found,
        "jobs": jobs,
        "results": [(job.title, comparisons.figures(job)) for job in jobs] if ready else [],
        "other": Bundle.objects.filter(name=found.other_job.title).first(),
        "in_use": current_model().name,
    }
    return render(request, "team/comparison.html", context)
