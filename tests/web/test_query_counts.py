"""The hot pages make a fixed number of queries, however many rows they show. Savepoints are counted."""

import pytest

from curator.review.decisions import decide
from tests.word_model import CISPLATIN, KIDNEY, document

TITLES = ["Cisplatin causes kidney injury.", "Cisplatin and haloperidol: kidney injury, seizures, catalepsy."]


@pytest.fixture(params=[(2, TITLES[0]), (30, TITLES[1])], ids=["few", "many"])
def articles(request, client, curator1, add_articles, load_ctd):
    load_ctd((CISPLATIN, KIDNEY, "marker/mechanism", "900000171"))
    client.force_login(curator1)
    count, title = request.param
    return add_articles(*(document(n + 1, title) for n in range(count)))


def test_the_article_list(client, collection, articles, django_assert_num_queries):
    with django_assert_num_queries(8):
        client.get(f"/collections/{collection.pk}/")


def test_the_review_page(client, curator1, curator2, articles, django_assert_num_queries):
    for candidate in articles[0].candidates.all():
        decide(curator1, candidate, "accept")
        decide(curator2, candidate, "reject")
    client.get(f"/articles/{articles[0].pk}/")
    with django_assert_num_queries(10):
        client.get(f"/articles/{articles[0].pk}/")


def test_finishing_and_opening_the_next(client, collection, articles, django_assert_num_queries):
    first = client.post(f"/collections/{collection.pk}/next/").url
    with django_assert_num_queries(27):
        client.post(f"{first}step/", {"step": "done"}, follow=True)


def test_a_decision(client, articles, django_assert_num_queries):
    candidate = articles[0].candidates.first()
    form = {
        "action": "decide",
        "verdict": "accept",
        "seen": 0,
        "key": "k",
        "prediction": candidate.prediction_id,
    }
    with django_assert_num_queries(12):
        assert client.post(f"/candidates/{candidate.pk}/decide/", form).status_code == 200
