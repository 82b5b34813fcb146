from typing import Any

from django.http import FileResponse, StreamingHttpResponse
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from curator.accounts.access import Action, get_collection, get_within, signed_in
from curator.accounts.models import Collection
from curator.api.paging import PageQuery, page, page_of
from curator.api.parsing import Input, Key
from curator.api.schema import DOWNLOAD
from curator.api.throttles import HeavyThrottle
from curator.exports.held import held_back
from curator.exports.layouts import LAYOUTS
from curator.exports.models import Snapshot
from curator.exports.snapshots import download, stream_export, take_snapshot


class ExportChoice(Input):
    layout = serializers.ChoiceField(list(LAYOUTS), default="ctd-tsv")
    new_to_ctd = serializers.BooleanField(default=False)
    since = Key(help_text="An earlier snapshot, whose relations are left out.")


class SnapshotSerializer(serializers.ModelSerializer[Snapshot]):
    created_by = serializers.CharField(source="created_by.username")

    class Meta:
        model = Snapshot
        fields = ["id", "layout", "rows", "size", "sha256", "created_by", "created_at"]


class HeldSerializer(serializers.Serializer[Any]):
    code = serializers.CharField()
    count = serializers.IntegerField()
    reason = serializers.CharField(source="label")
    cure = serializers.CharField()


class HeldBackSerializer(serializers.Serializer[Any]):
    results = HeldSerializer(many=True)


def _with_snapshot(collection: Collection, choice: dict[str, Any]) -> dict[str, Any]:
    if "since" in choice:
        choice["since"] = get_object_or_404(collection.snapshots, pk=choice["since"])
    return choice


@extend_schema(tags=["Exports"])
class Export(APIView):
    throttle_classes = [HeavyThrottle]

    @extend_schema(summary="Download the accepted relations", parameters=[ExportChoice], responses=DOWNLOAD)
    def get(self, request: Request, collection_id: int) -> StreamingHttpResponse:
        collection = get_collection(request.user, collection_id)
        return stream_export(collection, **_with_snapshot(collection, ExportChoice.parse_query(request)))


@extend_schema(tags=["Exports"])
class HeldBack(APIView):
    @extend_schema(summary="What an export would hold back, and why", responses=HeldBackSerializer)
    def get(self, request: Request, collection_id: int) -> Response:
        held = held_back(get_collection(request.user, collection_id))
        return Response(HeldBackSerializer({"results": held}).data)


@extend_schema(tags=["Exports"])
class Snapshots(APIView):
    throttle_classes = [HeavyThrottle]

    @extend_schema(
        summary="List the exports that were kept",
        parameters=[PageQuery],
        responses=page_of(SnapshotSerializer),
    )
    def get(self, request: Request, collection_id: int) -> Response:
        snapshots = get_collection(request.user, collection_id).snapshots.select_related("created_by")
        return page(request, snapshots, SnapshotSerializer, PageQuery.parse_query(request))

    @extend_schema(
        summary="Export and keep a snapshot", request=ExportChoice, responses={201: SnapshotSerializer}
    )
    def post(self, request: Request, collection_id: int) -> Response:
        collection = get_collection(request.user, collection_id, Action.CURATE)
        choice = _with_snapshot(collection, ExportChoice.parse(request.data))
        return Response(
            SnapshotSerializer(take_snapshot(signed_in(request.user), collection, **choice)).data, 201
        )


@extend_schema(tags=["Exports"])
class SnapshotFile(APIView):
    throttle_classes = [HeavyThrottle]

    @extend_schema(summary="Download a snapshot", responses=DOWNLOAD)
    def get(self, request: Request, snapshot_id: int) -> FileResponse:
        return download(get_within(request.user, Snapshot.objects.all(), snapshot_id))
