import hashlib
import io

import pytest

from cid_model.knowledge.ctd import read_ctd
from curator.accounts.models import Collection
from curator.extraction.editing import add_pair
from curator.review.queue import finish
from tests.word_model import CATALEPSY, CISPLATIN, KIDNEY


def decide(api, candidate, verdict, key="", **fields):
    path = f"candidates/{candidate.pk}/decisions/"
    return api.post(path, {"verdict": verdict, **fields}, headers={"Idempotency-Key": key})


def outcome(api, candidate):
    return api.get(f"candidates/{candidate.pk}/").json()["outcome"]


def exported(api, base, **query):
    content = api.get(f"{base}export/", {"layout": "ctd-tsv", **query}).getvalue()
    return [(row.chemical, row.disease, tuple(row.pmids)) for row in read_ctd(io.BytesIO(content))]


def test_the_export_holds_exactly_what_was_accepted(api, base, articles):
    for article, verdict in zip(articles, ("accept", "reject", "unsure"), strict=True):
        assert decide(api, article.candidates.get(predicted=True), verdict).status_code == 201
    assert exported(api, base) == [(CISPLATIN, KIDNEY, (101,))]
    assert [held["count"] for held in api.results(f"{base}held/")] == [1]
    [rejection] = api.results(
        f"{base}decisions/", verdict="reject", curator="lead", since="2020-01-01T00:00Z"
    )
    assert rejection["article"] == articles[1].pk


def test_undo_restores_the_earlier_verdict_and_keeps_the_history(api, candidate):
    decide(api, candidate, "accept", note="In rats")
    decide(api, candidate, "reject", reason="negated")
    assert api.post(f"candidates/{candidate.pk}/undo/").json()["verdict"] == "accept"
    assert outcome(api, candidate) == "accepted"
    history = api.results(f"candidates/{candidate.pk}/decisions/")
    assert [(step["verdict"], step["note"]) for step in history] == [
        (verdict, "In rats") for verdict in ("accept", "reject", "accept")
    ]


def test_a_repeated_decision_is_stored_once(api, candidate):
    assert decide(api, candidate, "accept", "k").json() == decide(api, candidate, "accept", "k").json()
    assert decide(api, candidate, "reject", "k").status_code == 409
    assert candidate.decisions.count() == 1


def test_a_stale_client_gets_a_conflict(api, candidate):
    first = decide(api, candidate, "accept", seen=0).json()
    assert decide(api, candidate, "reject", seen=0).status_code == 409
    assert decide(api, candidate, "reject", seen=first["id"]).status_code == 201


@pytest.mark.parametrize(
    "fields",
    [
        {"verdict": ""},
        {"verdict": "yes"},
        {"verdict": "accept", "reason": "negated"},
        {"verdict": "accept", "key": "k" * 65},
    ],
)
def test_a_bad_decision_is_refused(api, candidate, fields):
    assert decide(api, candidate, **fields).status_code == 400
    assert not candidate.decisions.exists()


def test_blind_review_holds_until_both_have_finished(api, client_of, base, candidate, curator1, curator2):
    Collection.objects.update(double_review_percent=100)
    first, second = client_of(curator1), client_of(curator2)
    decide(first, candidate, "accept")
    finish(curator1, candidate.article)
    assert len(first.results(f"{base}decisions/")) == 1
    for other in (second, api):
        assert (
            other.results(f"{base}decisions/") == other.results(f"candidates/{candidate.pk}/decisions/") == []
        )
        assert other.results(f"{base}candidates/", outcome="accepted") == []
        assert outcome(other, candidate) == "undecided"
        assert exported(other, base) == []

    decide(second, candidate, "reject")
    finish(curator2, candidate.article)
    assert len(second.results(f"{base}decisions/")) == 2
    assert (outcome(api, candidate), exported(api, base)) == ("disputed", [])
    assert decide(first, candidate, "accept", ruling=True).status_code == 403
    assert decide(api, candidate, "accept", ruling=True).status_code == 201
    assert exported(api, base) == [(CISPLATIN, KIDNEY, (101,))]


def test_a_pair_added_in_blind_review_is_hidden_from_the_other_reader(
    client_of, base, articles, curator1, curator2
):
    Collection.objects.update(double_review_percent=100)
    first, second = client_of(curator1), client_of(curator2)
    added = add_pair(articles[0], curator1, CISPLATIN, CATALEPSY)
    decide(first, added, "accept")
    for api, visible in ((first, True), (second, False)):
        assert bool(api.results(f"{base}candidates/", disease=CATALEPSY, pmid=101)) == visible
        assert api.get(f"candidates/{added.pk}/").status_code == (200 if visible else 404)


def test_a_snapshot_is_kept_and_a_later_export_can_start_from_it(api, base, articles, candidate):
    decide(api, candidate, "accept")
    snapshot = api.post(f"{base}snapshots/", {"layout": "ctd-csv"}).json()
    decide(api, articles[1].candidates.get(predicted=True), "accept")
    assert api.results(f"{base}snapshots/") == [snapshot]
    assert (
        hashlib.sha256(api.get(f"snapshots/{snapshot['id']}/file/").getvalue()).hexdigest()
        == snapshot["sha256"]
    )
    assert exported(api, base, since=snapshot["id"]) == [(CISPLATIN, KIDNEY, (102,))]
    other = api.post("collections/", {"name": "Other"}).json()["id"]
    assert api.get(f"collections/{other}/export/", {"since": snapshot["id"]}).status_code == 404
