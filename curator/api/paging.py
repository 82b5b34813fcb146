"""Lists go by ID, so that a page costs the same at any depth and new rows never shift it."""

from functools import cache
from typing import Any

from django.db.models import QuerySet
from drf_spectacular.utils import inline_serializer
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.utils.urls import replace_query_param

from curator.api.parsing import Input, Key


class PageQuery(Input):
    """Subclasses add filters, each with its lookup as `source`."""

    cursor = Key(default=0, help_text="Take it from `next`.")
    limit = serializers.IntegerField(min_value=1, max_value=1000, default=100)


def page(
    request: Request,
    rows: QuerySet[Any, Any],
    output: type[serializers.BaseSerializer[Any]],
    filters: dict[str, Any],
) -> Response:
    cursor, limit = filters.pop("cursor"), filters.pop("limit")
    found = list(rows.filter(pk__gt=cursor, **filters).order_by("pk")[: limit + 1])
    following = None
    if len(found) > limit:
        last = found[limit - 1]
        following = replace_query_param(
            request.build_absolute_uri(), "cursor", last["id"] if isinstance(last, dict) else last.pk
        )
    return Response({"next": following, "results": output(found[:limit], many=True).data})


@cache
def page_of(output: type[serializers.BaseSerializer[Any]]) -> serializers.Serializer[Any]:
    """The schema of what `page` returns."""
    name = f"{output.__name__.removesuffix('Serializer')}Page"
    return inline_serializer(
        name, {"next": serializers.URLField(allow_null=True), "results": output(many=True)}
    )
