"""The article list's filter and order, which travel through every article that Next opens."""

from django.http import QueryDict

from curator.accounts.models import Collection, User
from curator.review.filters import ArticleFilter


def queue_query(given: QueryDict) -> QueryDict:
    query = QueryDict(mutable=True)
    for name in (*ArticleFilter.base_filters, "order"):
        if values := [value for value in given.getlist(name) if value]:
            query.setlist(name, values)
    return query


def matching_articles(user: User, collection: Collection, query: QueryDict) -> ArticleFilter:
    return ArticleFilter(query, collection.articles.all(), user=user)
