import io
import json

import pytest

from cid_model.documents import Document, Relation
from cid_model.formats import read
from curator.extraction.editing import remove_mention
from tests.word_model import CATALEPSY, CISPLATIN, HALOPERIDOL, KIDNEY, SEIZURES, document

PREDICTED = [(101, CISPLATIN, KIDNEY), (102, CISPLATIN, KIDNEY), (103, HALOPERIDOL, CATALEPSY)]


def pairs(rows):
    return [(row["pmid"], row["chemical_id"], row["disease_id"]) for row in rows]


def test_predicted_candidates(api, base, articles):
    rows = api.results(f"{base}candidates/", predicted="true")
    assert pairs(rows) == PREDICTED
    assert (rows[0]["score"], rows[0]["attention"], rows[0]["outcome"]) == (0.7, {"null": 1.0}, "undecided")
    assert api.get(f"candidates/{rows[0]['id']}/").json() == rows[0]


@pytest.mark.parametrize(
    ("query", "count"),
    [
        ({}, 6),
        ({"predicted": "false"}, 3),
        ({"min_score": 0.7}, 3),
        ({"pmid": 103}, 2),
        ({"chemical": CISPLATIN, "disease": SEIZURES}, 2),
        ({"outcome": "undecided"}, 6),
        ({"outcome": "accepted"}, 0),
        ({"article": 2**53 - 1}, 0),
    ],
)
def test_candidate_filters(api, base, articles, query, count):
    assert len(api.results(f"{base}candidates/", **query)) == count


@pytest.mark.parametrize(
    ("query", "pmids"),
    [
        ({"q": "halop"}, [103]),
        ({"pmid": 102}, [102]),
        ({"has_pmid": "false"}, []),
        ({"has_pmid": "true", "state": "new", "assigned": "nobody"}, [101, 102, 103]),
    ],
)
def test_article_filters(api, base, articles, query, pmids):
    assert [article["pmid"] for article in api.results(f"{base}articles/", **query)] == pmids


@pytest.mark.parametrize(
    "query",
    [
        "predicted=maybe",
        "predictd=true",
        "cursor=x",
        "limit=0",
        "min_score=nan",
        "pmid=1&pmid=2",
        "chemical=%00",
    ],
)
def test_a_bad_filter_is_refused_rather_than_ignored(api, base, query):
    response = api.get(f"{base}candidates/?{query}")
    assert response.status_code == 400
    assert list(response.json()["error"]["fields"]) == [query.partition("=")[0]]


def test_a_filter_reaches_no_other_collection(api, articles):
    other = api.post("collections/", {"name": "Other"}).json()["id"]
    for query in ({"article": articles[0].pk}, {"pmid": 101}):
        assert api.results(f"collections/{other}/candidates/", **query) == []
    assert api.get(f"collections/{other}/predictions/", {"job": articles[0].job_id}).getvalue() == b""


def test_paging_misses_nothing_while_rows_arrive(api, base, articles, add_articles):
    page = api.get(f"{base}candidates/?predicted=true&limit=2").json()
    add_articles(document(104))
    last = api.get(page["next"]).json()
    assert [row["pmid"] for row in page["results"] + last["results"]] == [101, 102, 103, 104]
    assert last["next"] is None


@pytest.mark.parametrize("listing", ["articles", "candidates", "decisions"])
def test_a_list_takes_three_queries(api, base, candidate, listing, django_assert_num_queries):
    api.post(f"candidates/{candidate.pk}/decisions/", {"verdict": "accept"})
    with django_assert_num_queries(3):
        assert api.results(f"{base}{listing}/")


def test_a_pair_whose_mention_was_removed_is_not_listed(api, base, articles, lead):
    remove_mention(articles[0], lead, 1)
    assert pairs(api.results(f"{base}candidates/", pmid=101)) == [(101, CISPLATIN, SEIZURES)]


def test_json_lines_hold_the_same_rows_as_the_list(api, base, articles):
    for stream, listed in (("", {"predicted": "true"}), ("?all=true", {})):
        rows = map(json.loads, api.get(f"{base}predictions/{stream}").getvalue().splitlines())
        assert sorted(rows, key=lambda row: row["id"]) == api.results(f"{base}candidates/", **listed)


@pytest.mark.parametrize("layout", ["pubtator", "bioc-xml", "bioc-json"])
def test_a_stream_holds_predictions_and_not_the_files_relations(api, base, add_articles, layout):
    add_articles(document(100))
    [article] = add_articles(document(101, relations=(Relation(CISPLATIN, SEIZURES),)))
    response = api.get(f"{base}predictions/", {"layout": layout, "job": article.job_id})
    [streamed] = [item for item in read(io.BytesIO(response.getvalue())) if isinstance(item, Document)]
    assert (streamed.id, streamed.text, streamed.mentions) == ("101", article.text, article.mentions)
    assert streamed.relations == (Relation(CISPLATIN, KIDNEY, score=0.7),)


@pytest.mark.parametrize(("layout", "queries"), [("jsonl", 4), ("pubtator", 5)])
def test_a_stream_reads_articles_in_batches(api, base, articles, layout, queries, django_assert_num_queries):
    api.get(base)  # A token's first use is recorded.
    with django_assert_num_queries(queries):
        assert api.get(f"{base}predictions/", {"layout": layout}).getvalue()
