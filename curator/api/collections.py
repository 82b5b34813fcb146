from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from curator.accounts.access import collections_of, get_collection, signed_in
from curator.accounts.members import create_collection
from curator.accounts.models import Collection, Role
from curator.api.paging import PageQuery, page, page_of
from curator.api.parsing import Input


class CollectionSerializer(serializers.ModelSerializer[Collection]):
    role = serializers.ChoiceField(Role.choices, help_text="Yours.")

    class Meta:
        model = Collection
        fields = [
            "id",
            "name",
            "role",
            "guidelines",
            "double_review_percent",
            "is_demo",
            "is_archived",
            "created_at",
        ]


class NewCollection(Input):
    name = serializers.CharField(max_length=200)
    guidelines = serializers.CharField(max_length=50_000, required=False, allow_blank=True)
    double_review_percent = serializers.IntegerField(min_value=0, max_value=100, required=False)


@extend_schema(tags=["Collections"])
class Collections(APIView):
    @extend_schema(
        summary="List your collections", parameters=[PageQuery], responses=page_of(CollectionSerializer)
    )
    def get(self, request: Request) -> Response:
        return page(
            request, collections_of(request.user), CollectionSerializer, PageQuery.parse_query(request)
        )

    @extend_schema(
        summary="Create a collection", request=NewCollection, responses={201: CollectionSerializer}
    )
    def post(self, request: Request) -> Response:
        collection = create_collection(signed_in(request.user), **NewCollection.parse(request.data))
        return Response(CollectionSerializer(collection).data, 201)


@extend_schema(tags=["Collections"])
class OneCollection(APIView):
    @extend_schema(summary="Get a collection", responses=CollectionSerializer)
    def get(self, request: Request, collection_id: int) -> Response:
        return Response(CollectionSerializer(get_collection(request.user, collection_id)).data)
