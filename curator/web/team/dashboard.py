from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from curator.accounts.access import get_collection
from curator.knowledge.models import CtdStatus
from curator.review import statistics
from curator.review.agreement import agreement
from curator.review.models import EVIDENCE_TYPES, UNSETTLED, Reason
from curator.web.tally import tally
from curator.web.team import plots, tones

DAYS = 28
_STATUS_TONES = {
    CtdStatus.NEW: "info",
    CtdStatus.OTHER_PAPERS: "info faint",
    CtdStatus.THIS_PAPER: "neutral blank",
}


@require_safe
def dashboard(request: HttpRequest, collection_id: int) -> HttpResponse:
    collection = get_collection(request.user, collection_id)
    progress, pairs = tally(collection), statistics.tally(collection)
    days = statistics.throughput(collection, DAYS)
    overall, between = agreement(collection)
    reasons = dict(Reason.choices)
    context = {
        "collection": collection,
        "progress": progress,
        "states": tones.state_bar(progress.by_state),
        "pairs": pairs,
        "accepted": sum(pairs.outcomes[outcome] for outcome in EVIDENCE_TYPES),
        "unsettled": sum(pairs.outcomes[outcome] for outcome in UNSETTLED),
        "outcomes": tones.outcome_bar(pairs.outcomes),
        "statuses": plots.stacked(
            (status.label, pairs.accepted_by_status[status], tone) for status, tone in _STATUS_TONES.items()
        ),
        "this_week": sum(count for _, count in days[-7:]),
        "throughput": plots.columns(
            [
                plots.Column(
                    count, f"{day:%b} {day.day}" if index % 7 == 6 else "", f"{day:%a %d %b}: {count:,}"
                )
                for index, (day, count) in enumerate(days)
            ]
        ),
        "precision": _precision(pairs) if any(pairs.settled_by_band) else None,
        "reasons": [(reasons.get(code, "No reason given"), n) for code, n in pairs.reasons.most_common()],
        "overall": overall,
        "between": between.items(),
    }
    return render(request, "team/dashboard.html", context)


def _precision(pairs: statistics.Tally) -> plots.Plot:
    items, step = [], 100 // statistics.BANDS
    for index, (accepted, settled) in enumerate(
        zip(pairs.accepted_by_band, pairs.settled_by_band, strict=True)
    ):
        band = f"{index * step}–{(index + 1) * step}"
        title = f"Score {band}%: {accepted:,} of {settled:,} accepted"
        items.append(plots.Column(accepted / settled if settled else None, band, title, f"{settled:,}"))
    return plots.columns(items, shares=True)
