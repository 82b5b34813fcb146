from importlib.metadata import version

from django.conf import settings
from django.db import connection
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from curator.accounts.access import require_administrator
from curator.extraction.bundles import current_model
from curator.jobs.models import OPEN, Job
from curator.jobs.progress import live_workers, queue_depths
from curator.knowledge.releases import active_release

MOST_JOBS = 50


def status(request: HttpRequest) -> HttpResponse:
    require_administrator(request.user)
    context = {
        "workers": live_workers(),
        "depths": queue_depths(),
        "jobs": Job.objects.filter(state__in=OPEN).select_related("created_by").order_by("pk")[:MOST_JOBS],
    }
    if "HX-Request" in request.headers:
        return render(request, "site/status.html#live", context)
    installed = {
        "version": version("cid-curator"),
        "database": connection.display_name,
        "broker": settings.CELERY_BROKER_URL.partition(":")[0],  # The rest may hold a password.
        "model": current_model(),
        "release": active_release(),
    }
    return render(request, "site/status.html", context | installed)
