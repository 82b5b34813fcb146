from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST
from django_htmx.http import HTMX_STOP_POLLING

from curator.accounts.access import Action, get_within
from curator.jobs import control
from curator.jobs.models import Job, ReportLine
from curator.web.paging import page_of
from curator.web.refusals import refusals_as_messages

REPORT_PAGE_SIZE = 100
COUNTS = {
    "articles": "Articles imported",
    "mentions": "Mentions in the input",
    "relations": "Relations in the input",
    "duplicates": "Already here",
    "conflicts": "Conflicts",
    "missing": "Did not arrive",
    "curated": "Curated rows",
    "inferred": "Inferred rows",
}


def _get_job(request: HttpRequest, job_id: int, action: Action = Action.READ) -> Job:
    # Loading CTD belongs to no collection, but to the site's administrators.
    if request.user.is_superuser and (found := Job.objects.filter(pk=job_id, collection=None).first()):
        return found
    return get_within(request.user, Job.objects.all(), job_id, action)


def job(request: HttpRequest, job_id: int) -> HttpResponse:
    job = _get_job(request, job_id)
    level = request.GET.get("level", "")
    lines = job.report.filter(level=level) if level in ReportLine.Level.values else job.report.all()
    context = {
        "job": job,
        "collection": job.collection,
        "layout": "collection.html" if job.collection else "base.html",
        "tab": "imports",
        "counts": [(label, job.counts[key]) for key, label in COUNTS.items() if job.counts.get(key)],
        "level": level,
        "levels": [(name, job.counts.get(f"{name}s", 0)) for name in ReportLine.Level.values],
        "page": page_of(request, lines, REPORT_PAGE_SIZE),
    }
    return render(request, "jobs/job.html", context)


def progress(request: HttpRequest, job_id: int) -> HttpResponse:
    job = _get_job(request, job_id)
    if job.is_open:
        return render(request, "jobs/progress.html", {"job": job})
    return HttpResponse(status=HTMX_STOP_POLLING, headers={"HX-Refresh": "true"})


@require_POST
def cancel(request: HttpRequest, job_id: int) -> HttpResponse:
    with refusals_as_messages(request):
        control.cancel(_get_job(request, job_id, Action.CURATE))
    return redirect("job", job_id)


@require_POST
def retry(request: HttpRequest, job_id: int) -> HttpResponse:
    with refusals_as_messages(request):
        control.retry(_get_job(request, job_id, Action.CURATE))
    return redirect("job", job_id)
