"""Strict input: a misspelt filter or field is refused, since ignoring it would give a wrong answer."""

import io
from collections.abc import Mapping
from typing import IO, Any

from django.conf import settings
from django.core.exceptions import RequestDataTooBig
from drf_spectacular.utils import OpenApiParameter
from rest_framework import parsers, serializers
from rest_framework.exceptions import ParseError
from rest_framework.request import Request


class Input(serializers.Serializer[Any]):
    def to_internal_value(self, data: Any) -> Any:
        if isinstance(data, Mapping) and (unknown := set(data) - set(self.fields)):
            message = f"Unknown name. The known ones are {', '.join(self.fields)}."
            raise serializers.ValidationError({ascii(name)[1:-1]: [message] for name in sorted(unknown)})
        return super().to_internal_value(data)

    @classmethod
    def parse(cls, data: Any) -> dict[str, Any]:
        serializer = cls(data=data)
        serializer.is_valid(raise_exception=True)
        return dict(serializer.validated_data)

    @classmethod
    def parse_query(cls, request: Request) -> dict[str, Any]:
        if repeated := [name for name, values in request.query_params.lists() if len(values) > 1]:
            raise serializers.ValidationError({name: ["Give this once."] for name in repeated})
        # As a plain dict, so that an absent flag isn't taken for an unticked box.
        return cls.parse(request.query_params.dict())


class Key(serializers.IntegerField):
    """A row's ID."""

    def __init__(self, **options: Any) -> None:
        defaults: dict[str, Any] = {"min_value": 0, "max_value": 2**53 - 1, "required": False}
        super().__init__(**defaults | options)


class JSONParser(parsers.JSONParser):
    def parse(
        self, stream: IO[Any], media_type: str | None = None, parser_context: Mapping[str, Any] | None = None
    ) -> Any:
        body = stream.read(settings.DATA_UPLOAD_MAX_MEMORY_SIZE + 1)
        if len(body) > settings.DATA_UPLOAD_MAX_MEMORY_SIZE:
            raise RequestDataTooBig
        try:
            return super().parse(io.BytesIO(body), media_type, {"encoding": "utf-8-sig"})
        except RecursionError as error:
            raise ParseError("The JSON is nested too deeply.") from error


IDEMPOTENCY_KEY = OpenApiParameter(
    "Idempotency-Key",
    location="header",
    description="Any text that names this request. Sent again, it gets the first result and changes nothing.",
)


def idempotency_key(request: Request) -> str:
    return request.headers.get(IDEMPOTENCY_KEY.name, "")
