"""One chemical and disease in all their articles, decided sentence by sentence or in bulk."""

from urllib.parse import urlencode
from uuid import uuid4

from django import forms
from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.template.defaultfilters import pluralize
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe

from curator.accounts.access import Action, get_collection, get_within, signed_in
from curator.errors import Conflict
from curator.extraction.models import Candidate
from curator.knowledge.status import pair_knowledge
from curator.review import decisions
from curator.review.models import MAX_KEY
from curator.review.relations import occurrences
from curator.review.verdicts import listed_for
from curator.web.paging import Position
from curator.web.refusals import cleaned, refusals_as_messages, refusals_as_text
from curator.web.team.cases import CHOICES, CaseForm, VerdictForm, cases, with_evidence
from curator.web.team.relations import SHOW

PAGE_SIZE = 20


class PairForm(Position):
    show = forms.ChoiceField(choices=SHOW, required=False)
    chemical = forms.CharField(max_length=200)
    disease = forms.CharField(max_length=200)
    batch = forms.CharField(max_length=MAX_KEY, required=False)  # The bulk decision that was just made.


class Ticked(forms.Field):
    """Each ticked row sends its candidate, the last step and prediction that it showed, and its version."""

    widget = forms.MultipleHiddenInput

    def to_python(self, value: list[str] | None) -> dict[int, decisions.OnScreen]:
        try:
            rows = [[int(number) for number in row.split(":")] for row in value or ()]
            return {pk: decisions.OnScreen(seen, shown or None, version) for pk, seen, shown, version in rows}
        except ValueError as error:
            raise ValidationError("Reload the page, then tick them again.") from error


class BulkForm(VerdictForm):
    pair = Ticked(label="Articles", error_messages={"required": "Tick at least one."})


@require_safe
def pair(request: HttpRequest, collection_id: int) -> HttpResponse:
    collection, user = get_collection(request.user, collection_id), signed_in(request.user)
    form = PairForm(request.GET)
    if not form.is_valid():
        raise Http404
    data = form.cleaned_data
    ends = (data["chemical"], data["disease"])
    example = collection.candidates.filter(listed_for(user), chemical_mesh=ends[0], disease_mesh=ends[1])[:1]
    if not example:
        raise Http404
    ranked = list(occurrences(collection, *ends).values_list("pk", flat=True))
    wanted = set(
        occurrences(collection, *ends, data["show"]).values_list("pk", flat=True) if data["show"] else ranked
    )
    keys, before, after = _window(ranked, wanted, data["before"], data["after"])
    shown = with_evidence(Candidate.objects.all()).in_bulk(keys)
    known = pair_knowledge(collection, [ends])[ends]
    batch = collection.decisions.filter(curator=user, key__gt="", key=data["batch"])
    context = {
        "collection": collection,
        "tab": "team:relations",
        "example": example[0],
        "form": form,
        "cases": cases(user, (shown[pk] for pk in keys)),
        "total": len(wanted),
        "page": {"before": before, "after": after},
        "known": known,
        "ctd_papers": [(kind, len(pmids)) for kind, pmids in sorted(known.pmids.items())],
        "batch": list(batch) if data["batch"] else [],
        "key": uuid4().hex,
    }
    return render(request, "team/pair.html", context | CHOICES)


def _window(
    ranked: list[int], wanted: set[int], before: int | None, after: int | None
) -> tuple[list[int], int | None, int | None]:
    """A page begins at a row, not at a count, so that deciding one page of undecided rows skips none."""
    keys = [pk for pk in ranked if pk in wanted]
    start, end = 0, PAGE_SIZE
    if after in ranked:
        start = len(wanted.intersection(ranked[: ranked.index(after) + 1]))
        end = start + PAGE_SIZE
    elif before in ranked:
        end = len(wanted.intersection(ranked[: ranked.index(before)]))
        start = max(end - PAGE_SIZE, 0)
    page = keys[start:end]
    return page, page[0] if page and start else None, page[-1] if page and end < len(keys) else None


@require_POST
@refusals_as_text
def decide(request: HttpRequest, candidate_id: int) -> HttpResponse:
    return save_case(request, candidate_id, "team/pair.html#case", ruling=False)


def save_case(request: HttpRequest, candidate_id: int, fragment: str, ruling: bool) -> HttpResponse:
    """After a conflict the row shows what stands now, and says that nothing was saved."""
    action, user = Action.MANAGE if ruling else Action.CURATE, signed_in(request.user)
    candidate = get_within(user, with_evidence(Candidate.objects.all()), candidate_id, action)
    conflict = ""
    try:
        CaseForm(request.POST).save(user, candidate, ruling)
    except Conflict as error:
        conflict = " ".join(error.messages)
    [case] = cases(user, [candidate])
    context = {"collection": candidate.collection, "case": case, "conflict": conflict}
    return render(request, fragment, context | CHOICES)


@require_POST
def decide_many(request: HttpRequest, collection_id: int) -> HttpResponse:
    collection, key = get_collection(request.user, collection_id, Action.CURATE), ""
    with refusals_as_messages(request):
        data = cleaned(BulkForm(request.POST))
        decisions.decide_many(
            signed_in(request.user),
            collection,
            data["pair"],
            data["verdict"],
            reason=data["reason"],
            key=data["key"],
        )
        key = data["key"]
    return _back(request, collection_id, key)


@require_POST
def undo_many(request: HttpRequest, collection_id: int) -> HttpResponse:
    collection = get_collection(request.user, collection_id, Action.CURATE)
    with refusals_as_messages(request):
        data = cleaned(VerdictForm(request.POST))
        count = len(decisions.undo_many(signed_in(request.user), collection, data["key"]))
        messages.success(request, f"Undid {count} decision{pluralize(count)}.")
    return _back(request, collection_id, "")


def _back(request: HttpRequest, collection_id: int, batch: str) -> HttpResponse:
    query = {name: value for name, value in {**request.GET.dict(), "batch": batch}.items() if value}
    page = "team:pair" if "chemical" in query else "team:relations"
    return redirect(f"{reverse(page, args=[collection_id])}?{urlencode(query)}")
