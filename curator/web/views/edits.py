"""Fixing an article from the review page: its mentions, a missed pair, its PMID."""

from django import forms
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.views.decorators.http import require_POST

from cid_model.documents import CHEMICAL, DISEASE
from curator.accounts.access import Action, signed_in
from curator.corpus.models import LARGEST_PMID
from curator.extraction import editing as edit
from curator.knowledge.vocabulary import current_mesh
from curator.review.edits import editing
from curator.web.refusals import cleaned, refusals_as_text
from curator.web.views.review import get_article

TYPES = [(CHEMICAL, CHEMICAL), (DISEASE, DISEASE)]
SUGGESTIONS = 8


class MentionForm(forms.Form):
    version = forms.IntegerField(min_value=0)
    everywhere = forms.BooleanField(required=False)
    type = forms.ChoiceField(choices=TYPES)
    ids = forms.CharField(label="Concept", required=False)  # Separated by spaces.


class NewMentionForm(MentionForm):
    start = forms.IntegerField(min_value=0)
    end = forms.IntegerField(min_value=0)


class PairForm(forms.Form):
    chemical = forms.CharField()
    disease = forms.CharField()


class PmidForm(forms.Form):
    pmid = forms.IntegerField(label="PMID", min_value=1, max_value=LARGEST_PMID)


class ConceptQuery(forms.Form):
    q = forms.CharField(required=False, max_length=1_000)
    type = forms.ChoiceField(choices=TYPES, required=False)


@require_POST
@refusals_as_text
def add_mention(request: HttpRequest, article_id: int) -> HttpResponse:
    user, article = signed_in(request.user), get_article(request, article_id, Action.CURATE)
    given = cleaned(NewMentionForm(request.POST))
    with editing(user, article):
        edit.add_mention(article, user, **given | {"ids": given["ids"].split()})
    return HttpResponse(status=204)


@require_POST
@refusals_as_text
def change_mention(request: HttpRequest, article_id: int, index: int) -> HttpResponse:
    user, article = signed_in(request.user), get_article(request, article_id, Action.CURATE)
    given = cleaned(MentionForm(request.POST))
    with editing(user, article):
        if "remove" in request.POST:
            edit.remove_mention(article, user, index, given["version"], given["everywhere"])
        else:
            edit.change_mention(article, user, index, **given | {"ids": given["ids"].split()})
    return HttpResponse(status=204)


@require_POST
@refusals_as_text
def add_pair(request: HttpRequest, article_id: int) -> HttpResponse:
    article = get_article(request, article_id, Action.CURATE)
    given = cleaned(PairForm(request.POST))
    candidate = edit.add_pair(article, signed_in(request.user), given["chemical"], given["disease"])
    return JsonResponse({"pair": candidate.pk})


@require_POST
@refusals_as_text
def set_pmid(request: HttpRequest, article_id: int) -> HttpResponse:
    user, article = signed_in(request.user), get_article(request, article_id, Action.CURATE)
    with editing(user, article):
        edit.set_pmid(article, user, cleaned(PmidForm(request.POST))["pmid"])
    return HttpResponse(status=204)


@refusals_as_text
def concepts(request: HttpRequest) -> HttpResponse:
    given = cleaned(ConceptQuery(request.GET))
    found = current_mesh().search(given["q"], given["type"] or None, SUGGESTIONS)
    return JsonResponse({"results": [concept._asdict() for concept in found]})
