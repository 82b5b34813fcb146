from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from curator.accounts.access import Action, get_collection, get_within, require, signed_in
from curator.api.paging import PageQuery, page, page_of
from curator.api.parsing import IDEMPOTENCY_KEY, Input, Key, idempotency_key
from curator.extraction.models import Candidate
from curator.review.decisions import decide, undo, visible_decisions
from curator.review.models import MAX_NOTE, Decision, Reason, Verdict

VERDICTS = [verdict for verdict in Verdict.values if verdict]


class DecisionSerializer(serializers.ModelSerializer[Decision]):
    curator = serializers.CharField(source="curator.username")
    verdict = serializers.ChoiceField(VERDICTS, allow_blank=True, help_text="Empty once withdrawn.")

    class Meta:
        model = Decision
        fields = [
            *["id", "candidate", "article", "curator", "verdict", "reason", "note"],
            *["score", "ruling", "undoes", "created_at"],
        ]


class Undo(Input):
    seen = Key(
        help_text="Your last decision on this pair, or 0 for none. If there is a later one, you get 409."
    )
    ruling = serializers.BooleanField(
        default=False, help_text="A lead's adjudication, which overrides verdicts."
    )


class NewDecision(Undo):
    verdict = serializers.ChoiceField(VERDICTS)
    reason = serializers.ChoiceField(
        Reason.choices, required=False, allow_blank=True, help_text="With reject."
    )
    note = serializers.CharField(max_length=MAX_NOTE, required=False, allow_blank=True)


class DecisionQuery(PageQuery):
    article = Key()
    curator = serializers.CharField(source="curator__username", required=False)
    verdict = serializers.ChoiceField(VERDICTS, required=False)
    since = serializers.DateTimeField(source="created_at__gte", required=False)


def _to_decide(request: Request, candidate_id: int, step: type[Undo]) -> tuple[Candidate, dict[str, Any]]:
    candidate = get_within(request.user, Candidate.objects.all(), candidate_id, Action.CURATE)
    fields = step.parse(request.data)
    if fields["ruling"]:
        require(candidate.collection, Action.MANAGE)
    return candidate, fields | {"key": idempotency_key(request)}


@extend_schema(tags=["Decisions"])
class Decisions(APIView):
    @extend_schema(
        summary="List a collection's decisions, but for others' in blind review",
        parameters=[DecisionQuery],
        responses=page_of(DecisionSerializer),
    )
    def get(self, request: Request, collection_id: int) -> Response:
        decisions = visible_decisions(signed_in(request.user), get_collection(request.user, collection_id))
        return page(
            request,
            decisions.select_related("curator"),
            DecisionSerializer,
            DecisionQuery.parse_query(request),
        )


@extend_schema(tags=["Decisions"])
class CandidateDecisions(APIView):
    @extend_schema(
        summary="List a candidate's decisions", parameters=[PageQuery], responses=page_of(DecisionSerializer)
    )
    def get(self, request: Request, candidate_id: int) -> Response:
        candidate = get_within(request.user, Candidate.objects.all(), candidate_id)
        decisions = visible_decisions(signed_in(request.user), candidate.collection).filter(
            candidate=candidate
        )
        return page(
            request, decisions.select_related("curator"), DecisionSerializer, PageQuery.parse_query(request)
        )

    @extend_schema(
        summary="Decide",
        parameters=[IDEMPOTENCY_KEY],
        request=NewDecision,
        responses={201: DecisionSerializer},
    )
    def post(self, request: Request, candidate_id: int) -> Response:
        candidate, fields = _to_decide(request, candidate_id, NewDecision)
        return Response(DecisionSerializer(decide(signed_in(request.user), candidate, **fields)).data, 201)


@extend_schema(tags=["Decisions"])
class UndoDecision(APIView):
    @extend_schema(
        summary="Take back your last decision on a candidate",
        parameters=[IDEMPOTENCY_KEY],
        request=Undo,
        responses={201: DecisionSerializer},
    )
    def post(self, request: Request, candidate_id: int) -> Response:
        candidate, fields = _to_decide(request, candidate_id, Undo)
        return Response(DecisionSerializer(undo(signed_in(request.user), candidate, **fields)).data, 201)
