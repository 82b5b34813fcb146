"""The one article filter, for the article list, the queue, assignment and the API."""

from typing import Any

import django_filters
from django import forms
from django.db.models import Exists, OuterRef, QuerySet

from curator.accounts.models import User
from curator.corpus.models import LARGEST_PMID, Article
from curator.corpus.search import search
from curator.review.assignments import ASSIGNED, assigned_to, skipped_by
from curator.review.models import Reading, State

Articles = QuerySet[Article]


class _IntegerFilter(django_filters.Filter):  # type: ignore[misc]
    field_class = forms.IntegerField


class ArticleFilter(django_filters.FilterSet):  # type: ignore[misc]
    q = django_filters.CharFilter(label="Search", method="by_search", max_length=500)
    state = django_filters.ChoiceFilter(label="State", choices=State.choices, empty_label="Any state")
    new = django_filters.BooleanFilter(label="Has a predicted pair that is new to CTD", method="by_new")
    assigned = django_filters.ChoiceFilter(
        label="Assigned",
        method="by_assignment",
        choices=[("me", "Assigned to me"), ("anyone", "Assigned to anyone"), ("nobody", "Not assigned")],
        empty_label="Assigned or not",
    )
    skipped = django_filters.BooleanFilter(label="Skipped by me", method="by_skipped")
    pmid = _IntegerFilter(label="PMID", min_value=1, max_value=LARGEST_PMID)
    has_pmid = django_filters.BooleanFilter(label="Has a PMID", method="by_has_pmid")

    def __init__(self, *args: Any, user: User | None = None, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._user = user

    @property
    def user(self) -> User:
        return self._user or self.request.user

    def by_search(self, articles: Articles, name: str, query: str) -> Articles:
        return search(articles, query)

    def by_new(self, articles: Articles, name: str, wanted: bool) -> Articles:
        return articles.filter(new_count__gt=0) if wanted else articles.filter(new_count=0)

    def by_assignment(self, articles: Articles, name: str, whom: str) -> Articles:
        if whom == "me":
            return assigned_to(articles, self.user)
        assigned = Reading.objects.filter(ASSIGNED)
        if whom == "anyone":
            return articles.filter(pk__in=assigned.values("article"))
        return articles.exclude(Exists(assigned.filter(article=OuterRef("pk"))))

    def by_skipped(self, articles: Articles, name: str, wanted: bool) -> Articles:
        skipped = skipped_by(articles, self.user)
        return skipped if wanted else articles.exclude(pk__in=skipped.values("pk"))

    def by_has_pmid(self, articles: Articles, name: str, wanted: bool) -> Articles:
        return articles.filter(pmid__isnull=not wanted)
