"""Pages of rows in ID order, which cost the same however deep they lie."""

from dataclasses import dataclass
from typing import Generic, TypeVar

from django import forms
from django.db.models import Model, QuerySet
from django.http import HttpRequest

M = TypeVar("M", bound=Model)


class Position(forms.Form):
    after = forms.IntegerField(required=False)
    before = forms.IntegerField(required=False)


@dataclass
class Page(Generic[M]):
    rows: list[M]
    before: int | None  # What the link to the previous page asks for, if there is one.
    after: int | None


def page_of(request: HttpRequest, rows: QuerySet[M], size: int) -> Page[M]:
    position = Position(request.GET)
    position.is_valid()
    after, before = position.cleaned_data.get("after"), position.cleaned_data.get("before")
    if before:
        found = list(rows.filter(pk__lt=before).order_by("-pk")[: size + 1])
        shown, earlier, later = found[:size][::-1], len(found) > size, True
    else:
        found = list(rows.filter(pk__gt=after or 0).order_by("pk")[: size + 1])
        shown, earlier, later = found[:size], bool(after), len(found) > size
    return Page(shown, shown[0].pk if shown and earlier else None, shown[-1].pk if shown and later else None)
