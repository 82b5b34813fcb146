"""Everything that starts a job."""

from typing import Any

from django.core.exceptions import ValidationError
from drf_spectacular.utils import PolymorphicProxySerializer, extend_schema
from rest_framework import serializers
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from cid_model.documents import Document
from cid_model.formats import Record
from cid_model.formats.plain import pasted
from curator.accounts.access import Action, get_collection, signed_in
from curator.api.jobs import JobSerializer
from curator.api.parsing import IDEMPOTENCY_KEY, Input, JSONParser, idempotency_key
from curator.api.throttles import HeavyThrottle, PubMedThrottle
from curator.corpus.models import LARGEST_PMID
from curator.extraction.fetching import count_query, import_pmids, import_query
from curator.extraction.imports import import_documents, import_files
from curator.extraction.scoring import rescore


class Files(Input):
    file = serializers.ListField(
        child=serializers.FileField(allow_empty_file=True),
        allow_empty=False,
        help_text="Any supported format, gzipped or not. Repeat the field for several files.",
    )


class NewArticle(Input):
    pmid = serializers.IntegerField(min_value=1, max_value=LARGEST_PMID, allow_null=True, default=None)
    title = serializers.CharField(allow_blank=True, default="")
    abstract = serializers.CharField(allow_blank=True, default="")
    journal = serializers.CharField(allow_blank=True, default="", max_length=500)
    year = serializers.IntegerField(min_value=1000, max_value=9999, allow_null=True, default=None)
    doi = serializers.CharField(allow_blank=True, default="", max_length=255)

    def validate(self, attrs: dict[str, Any]) -> Document:
        *_, last = pasted(id=str(attrs.pop("pmid") or ""), **attrs)
        if not isinstance(last, Record):
            raise ValidationError(last.message)
        return last.document


class Articles(Input):
    articles = serializers.ListField(child=NewArticle(), allow_empty=False, max_length=10_000)


class Pmids(Input):
    pmids = serializers.ListField(
        child=serializers.IntegerField(min_value=1, max_value=LARGEST_PMID), allow_empty=False
    )


class Search(Input):
    query = serializers.CharField(max_length=4000, help_text="In PubMed's syntax.")


class SearchCount(serializers.Serializer[Any]):
    count = serializers.IntegerField()


@extend_schema(tags=["Imports"])
class Imports(APIView):
    parser_classes = [JSONParser, MultiPartParser]
    throttle_classes = [HeavyThrottle]

    @extend_schema(
        summary="Import and predict: files, articles, PMIDs or a PubMed search",
        parameters=[IDEMPOTENCY_KEY],
        request={
            "multipart/form-data": Files,
            "application/json": PolymorphicProxySerializer("Import", [Articles, Pmids, Search], None),
        },
        responses={202: JobSerializer},
    )
    def post(self, request: Request, collection_id: int) -> Response:
        collection = get_collection(request.user, collection_id, Action.CURATE)
        user, key, data = signed_in(request.user), idempotency_key(request), request.data
        if request.content_type.startswith("multipart/"):
            job = import_files(collection, user, Files.parse(data)["file"], key)
        elif isinstance(data, dict) and "pmids" in data:
            job = import_pmids(collection, user, Pmids.parse(data)["pmids"], key)
        elif isinstance(data, dict) and "query" in data:
            job = import_query(collection, user, Search.parse(data)["query"], key)
        elif isinstance(data, dict) and "articles" in data:
            job = import_documents(collection, user, Articles.parse(data)["articles"], "JSON articles", key)
        else:
            raise ValidationError('Send a multipart "file", or JSON with "articles", "pmids" or "query".')
        return Response(JobSerializer(job).data, 202)


@extend_schema(tags=["Imports"])
class PubMedCount(APIView):
    throttle_classes = [PubMedThrottle]

    @extend_schema(summary="Count a PubMed search's articles", parameters=[Search], responses=SearchCount)
    def get(self, request: Request) -> Response:
        return Response({"count": count_query(Search.parse_query(request)["query"])})


@extend_schema(tags=["Imports"])
class Rescore(APIView):
    throttle_classes = [HeavyThrottle]

    @extend_schema(
        summary="Score again with today's model and CTD release", request=None, responses={202: JobSerializer}
    )
    def post(self, request: Request, collection_id: int) -> Response:
        collection = get_collection(request.user, collection_id, Action.CURATE)
        return Response(JobSerializer(rescore(collection, signed_in(request.user))).data, 202)
