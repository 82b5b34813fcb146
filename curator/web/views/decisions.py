from django import forms
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_POST

from curator.accounts.access import Action, get_within, signed_in
from curator.extraction.models import Candidate
from curator.review import decisions
from curator.review.models import Reason, Verdict
from curator.review.verdicts import pair_verdicts
from curator.web.refusals import cleaned, refusals_as_text

ARTICLE_TEXT = ["article__abstract", "article__mention_rows", "article__relation_rows"]


class DecisionForm(forms.Form):
    action = forms.ChoiceField(choices=[(name, name) for name in ("decide", "note", "undo")])
    verdict = forms.ChoiceField(choices=Verdict.choices, required=False)
    reason = forms.ChoiceField(choices=Reason.choices, required=False)
    note = forms.CharField(required=False)
    prediction = forms.IntegerField(required=False, min_value=1, max_value=2**62)
    version = forms.IntegerField(required=False)
    seen = forms.IntegerField(min_value=0)
    key = forms.CharField()


@require_POST
@refusals_as_text
def decide(request: HttpRequest, candidate_id: int) -> HttpResponse:
    """Answers with the pair's record as the database now has it, which is all that the page calls saved."""
    user = signed_in(request.user)
    pairs = Candidate.objects.select_related("article").defer(*ARTICLE_TEXT)
    candidate = get_within(user, pairs, candidate_id, Action.CURATE)
    given = cleaned(DecisionForm(request.POST))
    guard = {"seen": given["seen"], "key": given["key"]}
    if given["action"] == "undo":
        decisions.undo(user, candidate, **guard)
    elif given["action"] == "note":
        decisions.add_note(user, candidate, given["note"], **guard)
    elif not given["verdict"]:
        raise ValidationError("A decision needs a verdict.")
    else:
        on_screen = {"prediction_id": given["prediction"], "version": given["version"]}
        decisions.decide(user, candidate, given["verdict"], reason=given["reason"], **on_screen, **guard)
    verdicts = pair_verdicts(user, candidate)
    return render(request, "review/record.html", {"candidate": candidate, "verdicts": verdicts})
