from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from cid_model.documents import Mention, Origin
from curator.accounts.access import get_collection, get_within, signed_in
from curator.api.paging import PageQuery, page, page_of
from curator.api.parsing import Key
from curator.corpus.models import LARGEST_PMID, Article
from curator.review.filters import ArticleFilter
from curator.review.models import State


class ArticleSummarySerializer(serializers.ModelSerializer[Article]):
    state = serializers.ChoiceField(State.choices)

    class Meta:
        model = Article
        fields = [
            *["id", "pmid", "label", "doi", "title", "journal", "year", "job", "state"],
            *["scored", "scoring_failed", "predicted_count", "new_count"],
        ]


class MentionSerializer(serializers.Serializer[Mention]):
    start = serializers.IntegerField(help_text="In code points of the title, a space and the abstract.")
    end = serializers.IntegerField()
    text = serializers.CharField()
    type = serializers.CharField()
    ids = serializers.ListField(child=serializers.CharField())
    origin = serializers.ChoiceField([origin.value for origin in Origin])


class ArticleSerializer(ArticleSummarySerializer):
    mentions = MentionSerializer(many=True)

    class Meta(ArticleSummarySerializer.Meta):
        fields = [*ArticleSummarySerializer.Meta.fields, "collection", "abstract", "mentions"]


class ArticleQuery(PageQuery):
    job = Key(help_text="The job that brought the article in.")
    pmid = Key(min_value=1, max_value=LARGEST_PMID)
    has_pmid = serializers.BooleanField(required=False)
    q = serializers.CharField(required=False, max_length=500, help_text="A PMID, a DOI, or words.")
    state = serializers.ChoiceField(State.choices, required=False)
    new = serializers.BooleanField(required=False, help_text="Has a predicted pair that is new to CTD.")
    assigned = serializers.ChoiceField(["me", "anyone", "nobody"], required=False)


@extend_schema(tags=["Articles"])
class Articles(APIView):
    @extend_schema(
        summary="List articles", parameters=[ArticleQuery], responses=page_of(ArticleSummarySerializer)
    )
    def get(self, request: Request, collection_id: int) -> Response:
        collection = get_collection(request.user, collection_id)
        query = ArticleQuery.parse_query(request)
        chosen = {name: query.pop(name) for name in ArticleFilter.base_filters if name in query}
        articles = collection.articles.only("collection", *ArticleSummarySerializer.Meta.fields)
        articles = ArticleFilter(chosen, articles, user=signed_in(request.user)).qs
        return page(request, articles, ArticleSummarySerializer, query)


@extend_schema(tags=["Articles"])
class OneArticle(APIView):
    @extend_schema(summary="Get an article with its text and mentions", responses=ArticleSerializer)
    def get(self, request: Request, article_id: int) -> Response:
        return Response(ArticleSerializer(get_within(request.user, Article.objects.all(), article_id)).data)
