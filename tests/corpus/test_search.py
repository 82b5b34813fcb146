import pytest

from curator.corpus.search import search
from tests.word_model import document


@pytest.fixture
def found(collection, add_articles):
    add_articles(
        document(
            11,
            "Cisplatin-induced nephrotoxicity.",
            "Sjögren's and IL-6/TNF, p<0.05 in rats>mice.",
            doi="10.1/Ab",
        ),
        document(12, "Haloperidol catalepsy in 2019.", "Rats got 5-fluorouracil.Then β-blockers."),
    )
    return lambda query: sorted(search(collection.articles.all(), query).values_list("pmid", flat=True))


def test_words_prefixes_pmids_and_dois(found):
    expected = {
        "": [11, 12],
        "rats": [11, 12],
        "NEPHRO induced": [11],
        "cisplatin catalepsy": [],
        "sjögren": [11],
        "tnf il-6": [11],
        "fluorouracil then": [12],
        "β-blocker": [12],
        "12": [12],
        "PMID: 11": [11],
        "2019": [12],
        "https://doi.org/10.1/aB": [11],
    }
    assert {query: found(query) for query in expected} == expected


def test_query_syntax_is_only_text(found):
    for query in ("'", '"', "a:* | !b", "NEAR(x y) OR", "\0", "\ud800", "%_\\", "x" * 5000, "²"):
        assert found(query) == []
