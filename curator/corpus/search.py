import re

from django.db.models import Q, QuerySet
from django.db.models.functions import Lower

from curator.corpus.models import Article
from curator.database import articles_with_words, storable

MOST_WORDS = 12
_WORD = re.compile(r"[^\W_]{1,100}")
_PMID = re.compile(r"(?:pmid:?\s*)?([0-9]{1,9})")
_DOI = re.compile(r"(?:doi:\s*|https?://(?:dx\.)?doi\.org/)?(10\.[0-9]+/\S+)")


def search(articles: QuerySet[Article], query: str) -> QuerySet[Article]:
    """The articles with this PMID or DOI, or with a word that begins with each word of the query."""
    query = storable(query).strip().lower()
    if not query:
        return articles
    if doi := _DOI.fullmatch(query):
        return with_dois(articles, [doi[1]])
    if (pmid := _PMID.fullmatch(query)) and (found := articles.filter(pmid=int(pmid[1]))).exists():
        return found
    words = _WORD.findall(query)[:MOST_WORDS]
    return articles.filter(pk__in=articles_with_words(words)) if words else articles.none()


def with_dois(articles: QuerySet[Article], dois: list[str]) -> QuerySet[Article]:
    """DOIs ignore case; give them in lower case."""
    return articles.alias(lower_doi=Lower("doi")).filter(~Q(doi=""), lower_doi__in=dois)
