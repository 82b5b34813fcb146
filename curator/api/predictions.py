"""A collection's predictions as one stream, read a batch of articles at a time."""

import json
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from django.db.models import QuerySet
from django.http import StreamingHttpResponse
from django.utils.http import content_disposition_header
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.views import APIView

from cid_model.documents import Document, Relation
from cid_model.formats.bioc_writer import format_json, format_xml
from cid_model.formats.pubtator import format_document
from curator.accounts.access import get_collection
from curator.api.candidates import CandidateSerializer, as_rows
from curator.api.parsing import Input, Key
from curator.api.schema import DOWNLOAD
from curator.api.throttles import HeavyThrottle
from curator.corpus.documents import documents
from curator.corpus.models import Article
from curator.database import batched
from curator.extraction.models import IN_TEXT, Candidate

BATCH_ARTICLES = 200


def _json_lines(articles: QuerySet[Article], candidates: QuerySet[Candidate]) -> Iterator[str]:
    represent, encode = (
        CandidateSerializer().to_representation,
        json.JSONEncoder(separators=(",", ":")).encode,
    )
    for keys in batched(articles.order_by("pk").values_list("pk", flat=True), BATCH_ARTICLES):
        rows = as_rows(candidates.filter(article__in=keys).order_by("article", "-score", "pk"))
        yield "".join(f"{encode(represent(row))}\n" for row in rows)


def _documents(articles: QuerySet[Article], candidates: QuerySet[Candidate]) -> Iterator[Document]:
    for batch in batched(documents(articles), BATCH_ARTICLES):
        relations = defaultdict(list)
        rows = candidates.filter(article__in=[key for key, _ in batch]).order_by("article", "-score", "pk")
        for key, chemical, disease, score in rows.values_list(
            "article", "chemical_id", "disease_id", "score"
        ):
            relations[key].append(Relation(chemical, disease, score=score))
        yield from (replace(document, relations=tuple(relations[key])) for key, document in batch)


LAYOUTS = {
    "jsonl": (_json_lines, "jsonl", "application/x-ndjson"),
    "pubtator": (lambda *rows: map(format_document, _documents(*rows)), "pubtator", "text/plain"),
    "bioc-xml": (lambda *rows: format_xml(_documents(*rows)), "xml", "application/xml"),
    "bioc-json": (lambda *rows: format_json(_documents(*rows)), "json", "application/json"),
}


class PredictionQuery(Input):
    layout = serializers.ChoiceField(list(LAYOUTS), default="jsonl")
    all = serializers.BooleanField(default=False, help_text="Every candidate, and not only the predicted.")
    job = Key(help_text="Only the articles that this job brought in.")


@extend_schema(tags=["Candidates"])
class Predictions(APIView):
    throttle_classes = [HeavyThrottle]

    @extend_schema(summary="Stream predictions", parameters=[PredictionQuery], responses=DOWNLOAD)
    def get(self, request: Request, collection_id: int) -> StreamingHttpResponse:
        collection = get_collection(request.user, collection_id)
        query = PredictionQuery.parse_query(request)
        write, extension, content_type = LAYOUTS[query.pop("layout")]
        candidates = Candidate.objects.filter(IN_TEXT, score__isnull=False)
        if not query.pop("all"):
            candidates = candidates.filter(predicted=True)
        return StreamingHttpResponse(
            write(collection.articles.filter(scored=True, **query), candidates),
            content_type=f"{content_type}; charset=utf-8",
            headers={"Content-Disposition": content_disposition_header(True, f"predictions.{extension}")},
        )
