"""How a refusal from the layers below reaches the user."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from typing import Any

from django.contrib import messages
from django.core.exceptions import PermissionDenied, ValidationError
from django.forms import BaseForm
from django.http import HttpRequest, HttpResponse

from curator.errors import Conflict

View = Callable[..., HttpResponse]


def refusals_as_text(view: View) -> View:
    """For views that scripts call: they show a plain-text reply to the user as it is."""

    @wraps(view)
    def wrapped(request: HttpRequest, **arguments: Any) -> HttpResponse:
        try:
            return view(request, **arguments)
        except ValidationError as error:
            text, status = " ".join(error.messages), 409 if isinstance(error, Conflict) else 400
        except PermissionDenied as error:
            text, status = str(error), 403
        return HttpResponse(text, status=status, content_type="text/plain; charset=utf-8")

    return wrapped


@contextmanager
def refusals_as_messages(request: HttpRequest) -> Iterator[None]:
    try:
        yield
    except ValidationError as error:
        messages.error(request, " ".join(error.messages))


@contextmanager
def refusals_on(form: BaseForm) -> Iterator[None]:
    try:
        yield
    except ValidationError as error:
        form.add_error(None, ValidationError(error.messages))


def cleaned(form: BaseForm) -> dict[str, Any]:
    if not form.is_valid():
        raise ValidationError(
            [f"{form[name].label}: {error}" for name, errors in form.errors.items() for error in errors]
        )
    return form.cleaned_data
