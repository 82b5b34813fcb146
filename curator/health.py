"""The readiness check for proxies and containers."""

from django.contrib.auth.decorators import login_not_required
from django.db import Error
from django.http import HttpRequest, HttpResponse
from django.views.decorators.cache import never_cache

from curator.accounts.models import User


@login_not_required
@never_cache
def healthz(request: HttpRequest) -> HttpResponse:
    try:
        User.objects.exists()
    except Error:
        return HttpResponse("The database is unreachable or not migrated.\n", "text/plain", status=503)
    return HttpResponse("ok\n", "text/plain")
