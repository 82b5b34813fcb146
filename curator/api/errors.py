"""Gives every failure one shape."""

import logging
from collections.abc import Iterator
from typing import Any

from django.contrib.auth.decorators import login_not_required
from django.core import exceptions as django_errors
from django.db import InterfaceError, OperationalError
from django.http import Http404, HttpRequest, JsonResponse
from django.views.decorators.csrf import csrf_exempt
from rest_framework import exceptions, views
from rest_framework.response import Response
from rest_framework.settings import api_settings

from curator.errors import Conflict, error_body

logger = logging.getLogger(__name__)

TOO_LARGE = (django_errors.RequestDataTooBig, django_errors.TooManyFilesSent, django_errors.TooManyFieldsSent)


def handle_exception(error: Exception, context: dict[str, Any]) -> Response:
    known = _as_api_error(error)
    if known is None:
        logger.error("%s failed", context["request"].path, exc_info=error)
        known = _error(500, "server_error", "The server failed. Its log has the cause.")
    response = views.exception_handler(known, context)
    assert response is not None
    if isinstance(known, exceptions.ValidationError):
        fields: dict[str, list[str]] = {}
        for name, message in _flatten(known.detail):
            fields.setdefault(name, []).append(message)
        summary = fields.pop("", []) + [f"{name}: {messages[0]}" for name, messages in fields.items()]
        response.data = error_body("invalid", " ".join(summary[:5]), fields)
    else:
        response.data = error_body(str(known.get_codes()), str(known.detail))
    return response


def _error(status: int, code: str, message: str) -> exceptions.APIException:
    error = exceptions.APIException(message, code)
    error.status_code = status
    return error


def _as_api_error(error: Exception) -> exceptions.APIException | None:
    match error:
        case exceptions.APIException():
            return error
        case Conflict():
            return _error(409, "conflict", " ".join(error.messages))
        case django_errors.ValidationError():
            return exceptions.ValidationError(getattr(error, "message_dict", error.messages))
        case django_errors.PermissionDenied():
            return exceptions.PermissionDenied(str(error) or None)
        case Http404():
            return exceptions.NotFound("There is no such thing in your collections.")
        case OperationalError() | InterfaceError():
            logger.warning("The database is out of reach: %s", error)
            return _error(503, "unavailable", "The database is out of reach. Try again shortly.")
        case _ if isinstance(error, TOO_LARGE):
            return _error(413, "too_large", "The request is too large. Send it in parts, or as one file.")
    return None


def _flatten(detail: Any, path: str = "") -> Iterator[tuple[str, str]]:
    """Nested field errors as (`articles.2.title`, message)."""
    if not isinstance(detail, dict | list):
        yield path, str(detail)
        return
    for key, inner in detail.items() if isinstance(detail, dict) else enumerate(detail):
        is_own = key == api_settings.NON_FIELD_ERRORS_KEY or (isinstance(key, int) and isinstance(inner, str))
        yield from _flatten(inner, path if is_own else f"{path}.{key}".lstrip("."))


@csrf_exempt
@login_not_required
def unknown_path(request: HttpRequest) -> JsonResponse:
    message = "There is no such path. Every path ends in a slash, and /api/docs/ lists them."
    return JsonResponse(error_body("not_found", message), status=404)
