"""The OpenAPI schema, and the page that shows it."""

from typing import Any

from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from drf_spectacular import openapi
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiResponse
from rest_framework import serializers

DOWNLOAD = {(200, "*/*"): OpenApiResponse(OpenApiTypes.ANY, "A file in the chosen layout.")}


class ErrorDetail(serializers.Serializer[Any]):
    code = serializers.CharField()
    message = serializers.CharField()

    def get_fields(self) -> dict[str, Any]:
        # `fields` is taken as an attribute of every serializer.
        messages = serializers.ListField(child=serializers.CharField())
        return super().get_fields() | {"fields": serializers.DictField(child=messages)}


class Error(serializers.Serializer[Any]):
    error = ErrorDetail()


class AutoSchema(openapi.AutoSchema):
    def get_operation_id(self) -> str:
        return f"{self.method.lower()}{type(self.view).__name__}"

    def _is_list_view(self, serializer: Any = None) -> bool:
        return False  # Lists come in pages, which `page_of` describes.

    def get_operation(self, *args: Any, **kwargs: Any) -> dict[str, Any] | None:
        operation = super().get_operation(*args, **kwargs)
        if operation:
            content = {"application/json": {"schema": self.resolve_serializer(Error(), "response").ref}}
            operation["responses"]["4XX"] = {"description": "A refusal, with its cause.", "content": content}
        return operation


@login_not_required
def reference(request: HttpRequest) -> HttpResponse:
    return render(request, "api/reference.html")
