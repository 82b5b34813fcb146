"""Refuses an oversized request from its headers, before any of it is stored."""

from collections.abc import Callable

from django.conf import settings
from django.http import HttpRequest, HttpResponse, JsonResponse

from cid_model.formats.limits import MB
from curator.errors import error_body

ANONYMOUS_BYTES = MB  # Sign-in forms are all that a visitor can send.


def limit_uploads(
    get_response: Callable[[HttpRequest], HttpResponse],
) -> Callable[[HttpRequest], HttpResponse]:
    def middleware(request: HttpRequest) -> HttpResponse:
        declared = request.headers.get("Content-Length", "")
        size = int(declared) if declared.isdecimal() else 0
        if size > settings.MAX_REQUEST_BYTES:
            limit = settings.MAX_REQUEST_BYTES // MB
            message = f"One upload can hold {limit:,} MB. Gzip the files, or send them in parts."
            return _refuse(request, 413, "too_large", message)
        if not declared and "Transfer-Encoding" in request.headers:
            # Django would take such a body for an empty one.
            return _refuse(request, 411, "length_required", "Send a Content-Length header with the body.")
        # The API checks its token before it reads the body.
        if size > ANONYMOUS_BYTES and not _is_api(request) and not request.user.is_authenticated:
            return _refuse(request, 403, "not_authenticated", "Sign in, then upload again.")
        return get_response(request)

    return middleware


def _is_api(request: HttpRequest) -> bool:
    return request.path.startswith("/api/v1/")


def _refuse(request: HttpRequest, status: int, code: str, message: str) -> HttpResponse:
    if _is_api(request):
        return JsonResponse(error_body(code, message), status=status)
    return HttpResponse(message, "text/plain; charset=utf-8", status=status)
