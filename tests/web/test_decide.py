import pytest
from lxml import html

from curator.extraction.editing import remove_mention
from curator.review.edits import editing
from tests.word_model import document


@pytest.fixture
def candidate(add_articles):
    return add_articles(document(1))[0].candidates.get(predicted=True)


@pytest.fixture
def send(client, candidate):
    def send(user, **fields):
        client.force_login(user)
        form = {"action": "decide", "verdict": "accept", "seen": 0, "key": "first", "version": 0} | fields
        return client.post(f"/candidates/{candidate.pk}/decide/", form)

    return send


def test_the_reply_is_the_stored_record(send, curator1, candidate):
    record = html.fromstring(
        send(curator1, verdict="reject", reason="negated", prediction=candidate.prediction_id).text
    )
    decision = candidate.decisions.get()
    assert (decision.curator, decision.prediction_id) == (curator1, candidate.prediction_id)
    assert [record.get(f"data-{name}") for name in ("seen", "verdict", "reason")] == [
        str(decision.pk),
        "reject",
        "negated",
    ]


def test_only_curators_decide(send, viewer, stranger, candidate):
    refused = send(viewer)
    assert (refused.status_code, send(stranger).status_code) == (403, 404)
    assert refused.text.startswith("Viewers can't change")
    assert not candidate.decisions.exists()


def test_a_stale_tab_conflicts_and_a_retry_does_not(send, curator1, candidate):
    assert [send(curator1).status_code, send(curator1).status_code] == [200, 200]
    assert send(curator1, verdict="reject", key="second").status_code == 409
    assert candidate.decisions.count() == 1


def test_accepting_what_another_has_just_relinked_conflicts(send, curator1, curator2, candidate):
    with editing(curator2, candidate.article):
        remove_mention(candidate.article, curator2, 1)
    assert send(curator1).status_code == 409


@pytest.mark.parametrize(
    "fields",
    [
        {"verdict": ""},
        {"verdict": "maybe"},
        {"reason": "negated"},
        {"seen": ""},
        {"prediction": 10**30},
        {"action": "undo"},
    ],
)
def test_a_bad_request_is_refused_in_words(send, curator1, candidate, fields):
    response = send(curator1, **fields)
    assert (response.status_code, response["Content-Type"]) == (400, "text/plain; charset=utf-8")
    assert not candidate.decisions.exists()
