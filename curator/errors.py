"""Refusals that are the user's to fix are `ValidationError`s, which pages and the API both show."""

from django.core.exceptions import ValidationError


class Conflict(ValidationError):
    """The request was sound, but something has changed since its sender last looked."""


def error_body(code: str, message: str, fields: dict[str, list[str]] | None = None) -> dict[str, object]:
    """The one shape of the API's errors."""
    return {"error": {"code": code, "message": message, "fields": fields or {}}}
