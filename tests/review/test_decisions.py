import random
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.core.exceptions import ValidationError
from django.db import DatabaseError, connection, transaction

from curator.accounts.members import create_collection
from curator.errors import Conflict
from curator.extraction.editing import add_mention, change_mention, remove_mention, set_pmid
from curator.extraction.scoring import rescore
from curator.knowledge.models import TeamRelation
from curator.review.decisions import OnScreen, add_note, decide, decide_many, undo, undo_many
from curator.review.edits import editing
from curator.review.models import Decision
from curator.review.verdicts import article_verdicts
from tests.pipeline import finished
from tests.team import pair
from tests.word_model import CATALEPSY, CISPLATIN, KIDNEY, SEIZURES, document


@pytest.fixture
def article(add_articles):
    return add_articles(document(1))[0]


def mine(user, article):
    article.refresh_from_db()
    return article_verdicts(user, article)[pair(article).pk].mine


@pytest.mark.parametrize(
    ("verdict", "outcome", "evidence_type"),
    [
        ("accept", "accepted", "marker/mechanism"),
        ("therapeutic", "therapeutic", "therapeutic"),
        ("reject", "rejected", ""),
        ("unsure", "unsure", ""),
    ],
)
def test_a_verdict_sets_the_outcome_and_the_teams_knowledge(lead, article, verdict, outcome, evidence_type):
    decision = decide(lead, pair(article), verdict)

    assert (decision.evidence_type, decision.score) == (evidence_type, 0.7)
    assert (pair(article).outcome, pair(article, disease=SEIZURES).outcome) == (outcome, "")
    assert [row.type for row in TeamRelation.objects.all()] == [evidence_type] * bool(evidence_type)


def test_undo_steps_back_through_every_change_and_only_adds_rows(lead, article):
    decide(lead, pair(article), "reject", reason="negated", note="no effect")
    decide(lead, pair(article), "accept")
    add_note(lead, pair(article), "see the title")

    steps = [undo(lead, pair(article)) for _ in range(3)]

    assert [(d.verdict, d.reason, d.note) for d in steps] == [
        ("accept", "", "no effect"),
        ("reject", "negated", "no effect"),
        ("", "", ""),
    ]
    assert (pair(article).outcome, Decision.objects.count(), TeamRelation.objects.count()) == ("", 6, 0)
    with pytest.raises(ValidationError, match="nothing to undo"):
        undo(lead, pair(article))


def test_the_database_refuses_to_change_a_decision(lead, article):
    decide(lead, pair(article), "accept")
    with pytest.raises(DatabaseError, match="append-only"), transaction.atomic():
        Decision.objects.update(verdict="reject")


def test_a_stale_tab_gets_a_conflict(lead, curator1, article):
    first = decide(lead, pair(article), "accept", seen=0)

    for stale in (decide, add_note):
        with pytest.raises(Conflict, match="another tab"):
            stale(lead, pair(article), "reject", seen=0)
    with pytest.raises(Conflict):
        undo(lead, pair(article), seen=0)

    assert Decision.objects.count() == 1
    decide(curator1, pair(article), "accept", seen=0)
    assert decide(lead, pair(article), "unsure", seen=first.pk).verdict == "unsure"


def test_a_retry_returns_the_first_result_even_after_later_steps(lead, article):
    first = decide(lead, pair(article), "accept", seen=0, key="one")
    taken_back = undo(lead, pair(article), seen=first.pk, key="two")

    assert decide(lead, pair(article), "accept", seen=0, key="one") == first
    assert undo(lead, pair(article), seen=first.pk, key="two") == taken_back
    assert (Decision.objects.count(), pair(article).outcome) == (2, "")
    with pytest.raises(Conflict, match="different decision"):
        decide(lead, pair(article), "reject", key="one")


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize("keys", ["aaaaaa", "abcdef"])
def test_simultaneous_requests_from_one_screen_make_one_decision(lead, article, keys):
    def send(key):
        try:
            return decide(lead, pair(article), "accept", seen=0, key=key).pk
        except Conflict:
            return None
        finally:
            connection.close()

    with ThreadPoolExecutor(len(keys)) as pool:
        replies = list(pool.map(send, keys))

    assert replies.count(Decision.objects.get().pk) == keys.count("a")


def test_the_prediction_on_screen_is_kept_when_a_newer_one_has_arrived(lead, collection, article, load_ctd):
    on_screen = pair(article).prediction_id
    load_ctd((CISPLATIN, KIDNEY, "marker/mechanism", "7"))
    finished(rescore(collection, lead))

    decision = decide(lead, pair(article), "accept", prediction_id=on_screen)

    assert (pair(article).score, decision.score, decision.prediction_id) == (0.8, 0.7, on_screen)
    with pytest.raises(ValidationError, match="not one of this pair"):
        decide(lead, pair(article, disease=SEIZURES), "accept", prediction_id=on_screen)


def test_rescoring_and_a_second_upload_change_no_decision(lead, collection, article, add_articles):
    decision = decide(lead, pair(article), "accept")
    add_articles(document(1))
    finished(rescore(collection, lead))
    assert (mine(lead, article), pair(article).outcome) == (decision, "accepted")


@pytest.mark.parametrize(
    "bad",
    [
        {"verdict": "maybe"},
        {"verdict": "accept", "reason": "negated"},
        {"verdict": "reject", "reason": "whim"},
        {"verdict": "accept", "note": "x" * 5001},
        {"verdict": "accept", "key": "k" * 65},
        {"verdict": "accept", "key": "\0"},
        {"verdict": "accept", "prediction_id": 10**30},
    ],
)
def test_bad_input_is_refused_and_leaves_nothing(lead, article, bad):
    with pytest.raises(ValidationError):
        decide(lead, pair(article), **bad)
    article.refresh_from_db()
    assert (Decision.objects.count(), article.state) == (0, "new")


def test_a_note_keeps_odd_characters_storable(lead, article):
    assert add_note(lead, pair(article), " a\0b\ud800\r\n𝛽 ").note == "a\ufffdb\ufffd\n𝛽"
    assert pair(article).outcome == ""


class TestMentionEdits:
    def test_an_accepted_pair_is_held_until_it_is_accepted_again(self, lead, article):
        decide(lead, pair(article), "accept")
        decide(lead, pair(article, disease=SEIZURES), "accept")
        with editing(lead, article):
            change_mention(article, lead, 1, "Disease", [CATALEPSY])

        assert (pair(article).outcome, pair(article, disease=SEIZURES).outcome) == ("held", "accepted")
        assert [row.disease for row in TeamRelation.objects.all()] == [SEIZURES]
        add_note(lead, pair(article), "A note confirms nothing.")
        assert pair(article).outcome == "held"
        decide(lead, pair(article), "accept")
        assert pair(article).outcome == "accepted"
        undo(lead, pair(article))
        assert pair(article).outcome == "held"

    def test_an_added_mention_holds_nothing_and_a_rejection_stands(self, lead, article):
        decide(lead, pair(article), "accept")
        decide(lead, pair(article, disease=SEIZURES), "reject")
        with editing(lead, article):
            add_mention(article, lead, 10, 16, "Disease", [KIDNEY])
        article.refresh_from_db()
        with editing(lead, article):
            remove_mention(article, lead, [m.text for m in article.mentions].index("seizures"))
        assert (pair(article).outcome, pair(article, disease=SEIZURES).outcome) == ("accepted", "rejected")

    def test_a_tab_that_still_shows_the_removed_mention_cannot_accept(self, lead, curator1, article):
        with editing(lead, article):
            edited = remove_mention(article, lead, 1)
        with pytest.raises(Conflict, match="mentions"):
            decide(curator1, pair(article), "accept", version=article.version)
        decide(curator1, pair(article, disease=SEIZURES), "accept", version=article.version)
        decide(curator1, pair(article), "accept", version=edited.version)
        assert pair(article).outcome == "accepted"

    def test_team_knowledge_follows_a_new_pmid(self, lead, add_articles):
        [article] = add_articles(document("draft"))
        decide(lead, pair(article), "accept")
        with editing(lead, article):
            set_pmid(article, lead, 55)
        assert TeamRelation.objects.get().paper == 55
        undo(lead, pair(article))
        assert not TeamRelation.objects.exists()


class TestBulk:
    @pytest.fixture
    def pairs(self, add_articles):
        return [pair(article) for article in add_articles(*map(document, range(1, 5)))]

    def outcomes(self, pairs):
        return [pair(candidate.article).outcome for candidate in pairs]

    def test_it_touches_only_the_pairs_given_and_undoes_as_one(self, lead, collection, pairs):
        earlier = decide(lead, pairs[0], "unsure")
        shown = {pairs[0].pk: OnScreen(earlier.pk), pairs[1].pk: OnScreen(0), pairs[2].pk: OnScreen(0)}
        made = decide_many(lead, collection, shown, "accept", key="bulk")
        assert decide_many(lead, collection, shown, "accept", key="bulk") == made
        assert self.outcomes(pairs) == ["accepted", "accepted", "accepted", ""]

        decide(lead, pairs[2], "reject")
        assert len(undo_many(lead, collection, "bulk")) == 2
        assert undo_many(lead, collection, "bulk") == []
        assert self.outcomes(pairs) == ["unsure", "", "rejected", ""]

    def test_one_stale_row_saves_none(self, lead, collection, pairs):
        decide(lead, pairs[3], "reject")
        with pytest.raises(Conflict):
            decide_many(lead, collection, {p.pk: OnScreen(0) for p in pairs}, "accept", key="bulk")
        assert self.outcomes(pairs) == ["", "", "", "rejected"]

    def test_another_collections_pair_is_refused(self, lead, pairs):
        for pk in (pairs[0].pk, 10**30):
            with pytest.raises(ValidationError, match="not in this collection"):
                decide_many(lead, create_collection(lead, "Other"), {pk: OnScreen()}, "accept", key="bulk")


def test_accepted_relations_inform_other_articles_of_the_same_collection_only(lead, collection, add_articles):
    [first] = add_articles(document(1))
    decide(lead, pair(first), "accept")

    [second] = add_articles(document(2))
    [elsewhere] = add_articles(document(2), into=create_collection(lead, "Other"))
    finished(rescore(collection, lead))

    assert [pair(article).score for article in (first, second, elsewhere)] == [0.7, 0.8, 0.7]
    prediction = pair(second).prediction
    assert (prediction.papers, prediction.team_papers) == ({}, {"marker/mechanism": 1})


@pytest.mark.parametrize("seed", range(3))
def test_any_run_of_steps_gives_the_outcome_of_the_verdicts_that_stand(seed, lead, curator1, article):
    outcomes = {"accept": "accepted", "therapeutic": "therapeutic", "reject": "rejected", "unsure": "unsure"}
    rng, stacks, stale_copy = random.Random(seed), {lead: [], curator1: []}, pair(article)
    for _ in range(60):
        user, candidate = rng.choice([lead, curator1]), rng.choice([stale_copy, pair(article)])
        if stacks[user] and rng.random() < 0.45:
            undo(user, candidate)
            stacks[user].pop()
        else:
            stacks[user].append(decide(user, candidate, rng.choice([*outcomes, ""])).verdict)
        standing = {stack[-1] for stack in stacks.values() if stack} - {""}
        expected = "disputed" if len(standing) > 1 else outcomes[standing.pop()] if standing else ""
        assert pair(article).outcome == expected
        assert TeamRelation.objects.count() == (expected in ("accepted", "therapeutic"))
