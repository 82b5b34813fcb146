from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_POST, require_safe

from curator.accounts.access import Action, get_collection, signed_in
from curator.extraction.models import Candidate
from curator.review.models import UNSETTLED, Outcome
from curator.review.statistics import judged, outcome_counts
from curator.web.paging import page_of
from curator.web.refusals import refusals_as_text
from curator.web.team.cases import CHOICES, cases, with_evidence
from curator.web.team.pairs import save_case

PAGE_SIZE = 10


@require_safe
def adjudication(request: HttpRequest, collection_id: int) -> HttpResponse:
    collection = get_collection(request.user, collection_id, Action.MANAGE)
    chosen = request.GET.get("outcome", "")
    outcomes = [chosen] if chosen in UNSETTLED else UNSETTLED
    counts = outcome_counts(collection, UNSETTLED)
    # As a subquery, or SQLite walks all the collection's candidates to save sorting these few.
    waiting = Candidate.objects.filter(pk__in=judged(collection, outcomes).values("pk"))
    page = page_of(request, waiting.only("pk"), PAGE_SIZE)
    shown = with_evidence(Candidate.objects.filter(pk__in=[row.pk for row in page.rows])).order_by("pk")
    context = {
        "collection": collection,
        "chosen": chosen if chosen in UNSETTLED else "",
        "kinds": [("", "All", sum(counts.values())), *((o, Outcome(o).label, n) for o, n in counts.items())],
        "page": page,
        "cases": cases(signed_in(request.user), shown),
    }
    return render(request, "team/adjudication.html", context | CHOICES)


@require_POST
@refusals_as_text
def rule(request: HttpRequest, candidate_id: int) -> HttpResponse:
    return save_case(request, candidate_id, "team/dispute.html", ruling=True)
