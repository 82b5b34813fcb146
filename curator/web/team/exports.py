from typing import Any

from django import forms
from django.core.paginator import Paginator
from django.http import FileResponse, HttpRequest, HttpResponseBase
from django.shortcuts import redirect, render
from django.utils import timezone
from django.views.decorators.http import require_safe

from curator.accounts.access import Action, get_collection, get_within, may, signed_in
from curator.accounts.models import Collection
from curator.exports import snapshots
from curator.exports.held import held_back
from curator.exports.layouts import LAYOUTS
from curator.exports.models import Snapshot
from curator.review.models import EVIDENCE_TYPES
from curator.review.statistics import outcome_counts
from curator.web.refusals import refusals_on

PAGE_SIZE = 20
GROUPS = [
    (
        "For CTD",
        "One row for each chemical, disease and evidence type, with its PMIDs.",
        ["ctd-tsv", "ctd-csv"],
    ),
    (
        "Evidence",
        "One row an article and pair: sentence, curator, time, model, score and note.",
        ["evidence-tsv", "evidence-csv"],
    ),
    (
        "Articles",
        "The texts, their mentions and the accepted relations.",
        ["pubtator", "bioc-xml", "bioc-json"],
    ),
    ("For training", "Accepted and rejected pairs, as labels.", ["training-pubtator"]),
]


class SnapshotField(forms.ModelChoiceField[Snapshot]):
    def label_from_instance(self, obj: Snapshot) -> str:
        return (
            f"No. {obj.pk}, {LAYOUTS[obj.layout].label}, {timezone.localtime(obj.created_at):%d %b %Y %H:%M}"
        )


class ExportForm(forms.Form):
    layout = forms.ChoiceField(choices=[(name, name) for name in LAYOUTS], initial="ctd-tsv")
    new_to_ctd = forms.BooleanField(label="Only relations that are new to CTD", required=False)
    since = SnapshotField(
        Snapshot.objects.none(), label="Only what is new since", empty_label="The beginning", required=False
    )

    def __init__(self, collection: Collection, *args: Any) -> None:
        super().__init__(*args)
        self.fields["since"].queryset = collection.snapshots.order_by("-pk")  # type: ignore[attr-defined]


def export(request: HttpRequest, collection_id: int) -> HttpResponseBase:
    collection = get_collection(request.user, collection_id)
    form = ExportForm(collection, request.POST if request.method == "POST" else None)
    if form.is_valid():
        with refusals_on(form):
            if not may(collection, Action.CURATE):  # A kept export would be a change to the collection.
                return snapshots.stream_export(collection, **form.cleaned_data)
            made = snapshots.take_snapshot(signed_in(request.user), collection, **form.cleaned_data)
            request.session["download"] = made.pk
            return redirect("team:export", collection_id)
    newest_first = collection.snapshots.select_related("created_by").order_by("-pk")
    kept = Paginator(newest_first, PAGE_SIZE).get_page(request.GET.get("page"))
    made_now = request.session.pop("download", None)
    context = {
        "collection": collection,
        "form": form,
        "groups": [
            (title, about, [(name, LAYOUTS[name].label) for name in names]) for title, about, names in GROUPS
        ],
        "counts": outcome_counts(collection, list(EVIDENCE_TYPES)),
        "held": held_back(collection),
        "snapshots": [(snapshot, LAYOUTS[snapshot.layout].label) for snapshot in kept],
        "page": kept.number,
        "more": kept.has_next(),
        "made": next((snapshot for snapshot in kept if snapshot.pk == made_now), None),
    }
    return render(request, "team/export.html", context)


@require_safe
def download(request: HttpRequest, snapshot_id: int) -> FileResponse:
    return snapshots.download(get_within(request.user, Snapshot.objects.all(), snapshot_id))
