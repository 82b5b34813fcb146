from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from curator.accounts.access import get_within, signed_in
from curator.exports.models import Snapshot
from curator.extraction.models import Candidate
from curator.review.history import history as steps_of
from curator.web.team.cases import CHOICES, cases, with_evidence


@require_safe
def history(request: HttpRequest, candidate_id: int) -> HttpResponse:
    user = signed_in(request.user)
    candidate = get_within(user, with_evidence(Candidate.objects.all()), candidate_id)
    snapshots = Snapshot.objects.filter(relations__candidate=candidate).select_related("created_by")
    steps = sorted([*steps_of(user, candidate), *snapshots], key=lambda step: step.created_at)
    [case] = cases(user, [candidate])
    key = case.verdicts.mine.key if case.verdicts.mine else ""
    context = {
        "collection": candidate.collection,
        "tab": "team:relations",
        "case": case,
        "batch": candidate.collection.decisions.filter(curator=user, key__gt="", key=key).count(),
        "steps": [(step._meta.model_name, step) for step in steps],
    }
    return render(request, "team/history.html", context | CHOICES)
