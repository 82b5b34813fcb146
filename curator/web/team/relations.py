from math import log
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from cid_model.documents import CHEMICAL, DISEASE
from curator.accounts.access import get_collection
from curator.knowledge.vocabulary import current_mesh
from curator.review import relations as browser
from curator.web.team import tones

PAGE_SIZE = 25
MAP_ROWS, MAP_COLUMNS, SHADES = 20, 24, 5
SHOW = [
    ("", "Predicted or judged"),
    ("undecided", "Undecided"),
    ("accepted", "Accepted"),
    ("rejected", "Rejected"),
    ("unsettled", "Disputed, unsure or held"),
]


class ScopeForm(forms.Form):
    show = forms.ChoiceField(choices=SHOW, required=False)
    page = forms.IntegerField(min_value=1, max_value=100_000, required=False)
    q = forms.CharField(label="Search", max_length=200, required=False)
    chemical = forms.CharField(label="Chemicals within", max_length=500, required=False)
    disease = forms.CharField(label="Diseases within", max_length=500, required=False)
    new = forms.BooleanField(required=False)
    sort = forms.ChoiceField(
        choices=[("articles", "Most articles"), ("score", "Highest score")], required=False
    )

    def clean_chemical(self) -> str:
        return _concept(self.cleaned_data["chemical"], CHEMICAL)

    def clean_disease(self) -> str:
        return _concept(self.cleaned_data["disease"], DISEASE)

    @property
    def scope(self) -> browser.Scope:
        data = self.cleaned_data
        return browser.Scope(data["q"], data["chemical"], data["disease"], data["show"], data["new"])


def _concept(text: str, kind: str) -> str:
    if not text:
        return ""
    mesh = current_mesh()
    found = mesh.named(text, kind) or [concept.id for concept in mesh.search(text, kind, 1)]
    if not found:
        raise ValidationError(f"MeSH has no {kind.lower()} called “{text}”. Choose one of the suggestions.")
    return found[0]


def _context(request: HttpRequest, collection_id: int) -> tuple[ScopeForm, dict[str, Any]]:
    collection = get_collection(request.user, collection_id)
    form = ScopeForm(request.GET)
    roots = [form.cleaned_data[name] for name in ("chemical", "disease")] if form.is_valid() else []
    names = [current_mesh().name(root) for root in roots if root]
    return form, {"collection": collection, "tab": "team:relations", "form": form, "roots": names}


@require_safe
def relations(request: HttpRequest, collection_id: int) -> HttpResponse:
    form, context = _context(request, collection_id)
    if form.is_valid():
        page, sort = form.cleaned_data["page"] or 1, form.cleaned_data["sort"] or "articles"
        found, more = browser.relations(
            context["collection"], form.scope, sort, (page - 1) * PAGE_SIZE, PAGE_SIZE
        )
        rows = [(relation, tones.outcome_bar(relation.outcomes)) for relation in found]
        context |= {"rows": rows, "page": page, "more": more}
    return render(request, "team/relations.html", context)


@require_safe
def heat_map(request: HttpRequest, collection_id: int) -> HttpResponse:
    form, context = _context(request, collection_id)
    if form.is_valid():
        chemicals, diseases, articles = browser.heat_map(
            context["collection"], form.scope, MAP_ROWS, MAP_COLUMNS
        )
        most = max(articles.values(), default=1)
        rows = []
        for chemical, name in chemicals.items():
            counts = [
                (disease, label, articles.get((chemical, disease), 0)) for disease, label in diseases.items()
            ]
            rows.append((chemical, name, [(*cell, _shade(cell[2], most)) for cell in counts]))
        context |= {"rows": rows, "diseases": diseases.values(), "most": most, "show": form.scope.show}
    return render(request, "team/heat_map.html", context)


def _shade(count: int, most: int) -> int:
    """Logarithmic, because a few pairs have most of the articles."""
    return 1 + round((SHADES - 1) * log(count) / log(max(most, 2))) if count else 0
