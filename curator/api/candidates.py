from typing import Any

from django.db.models import F, QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from curator.accounts.access import get_collection, get_within, signed_in
from curator.api.paging import PageQuery, page, page_of
from curator.api.parsing import Key
from curator.corpus.models import LARGEST_PMID
from curator.extraction.models import Candidate
from curator.knowledge.models import CtdStatus
from curator.review.models import Outcome
from curator.review.verdicts import listed_for

UNDECIDED = "undecided"
OUTCOMES = [outcome or UNDECIDED for outcome in Outcome.values]


class CandidateSerializer(serializers.Serializer[Any]):
    """A candidate with its newest prediction, whose fields are null until there is one."""

    id = serializers.IntegerField()
    article = serializers.IntegerField()
    pmid = serializers.IntegerField(allow_null=True)
    chemical_id = serializers.CharField(help_text="As the mentions give it.")
    disease_id = serializers.CharField()
    chemical_mesh = serializers.CharField(help_text="Today's ID.")
    disease_mesh = serializers.CharField()
    chemical_name = serializers.CharField()
    disease_name = serializers.CharField()
    predicted = serializers.BooleanField()
    score = serializers.FloatField(allow_null=True)
    text_score = serializers.FloatField(allow_null=True, help_text="The score without knowledge.")
    therapeutic_score = serializers.FloatField(allow_null=True)
    attention = serializers.DictField(
        child=serializers.FloatField(), allow_null=True, help_text="By evidence type."
    )
    sentences = serializers.ListField(
        child=serializers.ListField(child=serializers.FloatField()),
        allow_null=True,
        help_text="The evidence as [start, end, weight], heaviest first.",
    )
    set_aside_for = serializers.CharField(
        allow_null=True, help_text="A more specific concept's ID, or empty."
    )
    model = serializers.CharField(allow_null=True)
    ctd_status = serializers.ChoiceField(CtdStatus.choices, allow_blank=True, help_text="Empty without CTD.")
    file_relation = serializers.CharField(help_text="What the uploaded file claims, or empty.")
    outcome = serializers.ChoiceField(OUTCOMES, help_text="Undecided while a blind review lasts.")

    def to_representation(self, instance: dict[str, Any]) -> dict[str, Any]:
        # The rows of `as_rows` need no conversion, and a stream may hold a million of them.
        return instance | {"outcome": instance["outcome"] or UNDECIDED}


def as_rows(candidates: QuerySet[Candidate]) -> QuerySet[Any, Any]:
    of_prediction = ("text_score", "therapeutic_score", "attention", "sentences", "set_aside_for", "model")
    joined = {"pmid": F("article__pmid")} | {name: F(f"prediction__{name}") for name in of_prediction}
    rows: QuerySet[Any, Any] = candidates.annotate(**joined).values(*CandidateSerializer().fields)
    return rows


class CandidateQuery(PageQuery):
    predicted = serializers.BooleanField(required=False)
    min_score = serializers.FloatField(source="score__gte", required=False, min_value=0, max_value=1)
    article = Key(source="article.pk")
    pmid = Key(source="article.pmid", max_value=LARGEST_PMID)
    chemical = serializers.CharField(source="chemical_mesh", required=False, help_text="Today's bare ID.")
    disease = serializers.CharField(source="disease_mesh", required=False, help_text="Today's bare ID.")
    ctd_status = serializers.ChoiceField(CtdStatus.choices, required=False)
    outcome = serializers.ChoiceField(OUTCOMES, required=False)

    def validate_outcome(self, outcome: str) -> str:
        return "" if outcome == UNDECIDED else outcome


@extend_schema(tags=["Candidates"])
class Candidates(APIView):
    @extend_schema(
        summary="List candidates", parameters=[CandidateQuery], responses=page_of(CandidateSerializer)
    )
    def get(self, request: Request, collection_id: int) -> Response:
        collection = get_collection(request.user, collection_id)
        query = CandidateQuery.parse_query(request)
        candidates = collection.candidates.all()
        if article := query.pop("article", None):
            # Scoped through the article alone, or SQLite walks the whole collection's index.
            candidates = Candidate.objects.filter(article__in=collection.articles.filter(**article))
        listed = candidates.filter(listed_for(signed_in(request.user)))
        return page(request, as_rows(listed), CandidateSerializer, query)


@extend_schema(tags=["Candidates"])
class OneCandidate(APIView):
    @extend_schema(summary="Get a candidate", responses=CandidateSerializer)
    def get(self, request: Request, candidate_id: int) -> Response:
        get_within(request.user, Candidate.objects.filter(listed_for(signed_in(request.user))), candidate_id)
        return Response(CandidateSerializer(as_rows(Candidate.objects.filter(pk=candidate_id)).get()).data)
