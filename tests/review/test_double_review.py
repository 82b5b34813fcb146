import random
from collections import Counter

import pytest
from sklearn.metrics import cohen_kappa_score

from curator.errors import Conflict
from curator.exports.held import held_back
from curator.exports.layouts import LAYOUTS
from curator.extraction.editing import add_pair
from curator.knowledge.models import TeamRelation
from curator.review import statistics
from curator.review.agreement import agreement, kappa
from curator.review.articles import is_drawn
from curator.review.decisions import decide, undo, visible_decisions
from curator.review.history import history
from curator.review.queue import finish, next_article, reopen
from curator.review.readings import waive_second_readings
from curator.review.verdicts import article_verdicts, listed_for
from tests.team import ctd_rows, double_review, exported, pair, read
from tests.word_model import CATALEPSY, CISPLATIN, document


@pytest.fixture
def articles(collection, add_articles):
    double_review(collection)
    return add_articles(*map(document, range(1, 5)))


@pytest.fixture
def article(articles):
    return articles[0]


@pytest.mark.parametrize("percent", [0, 10, 33, 100])
@pytest.mark.parametrize("first", [1, 987_654])
def test_the_chosen_share_is_drawn(percent, first):
    assert abs(sum(is_drawn(pk, percent) for pk in range(first, first + 200)) - 2 * percent) <= 2


def test_the_second_reader_is_someone_else(curator1, curator2, collection, articles):
    read(curator1, next_article(curator1, collection), "accept")
    assert [next_article(user, collection).pmid for user in (curator1, curator2)] == [2, 1]


def test_the_first_reading_shows_nowhere_until_the_second_ends(lead, curator1, curator2, collection, article):
    def everything(user):
        article.refresh_from_db()
        files = [exported(collection, layout).splitlines() for layout in LAYOUTS]
        return (
            [[line for line in file if b"Created" not in line] for file in files],
            list(visible_decisions(user, collection)),
            article_verdicts(user, article),
            history(user, pair(article)),
            statistics.tally(collection),
            list(collection.candidates.filter(listed_for(user)).order_by("pk")),
            pair(article).outcome,
            TeamRelation.objects.count(),
        )

    before = everything(lead)
    add_pair(article, curator1, CISPLATIN, CATALEPSY)
    read(curator1, article, "accept", note="plainly stated")
    assert everything(lead) == everything(curator2) == before
    assert [(held.code, held.count) for held in held_back(collection)] == [("blind", 1)]
    with pytest.raises(Conflict, match="blind"):
        decide(lead, pair(article), "accept", ruling=True)

    decide(curator2, pair(article), "accept")
    assert everything(lead) == before
    finish(curator2, article)

    assert (article.state, pair(article).outcome, held_back(collection)) == ("done", "accepted", [])
    assert [d.note for d in article_verdicts(curator2, article)[pair(article).pk].others] == [
        "plainly stated"
    ]
    assert len(ctd_rows(exported(collection))) == 1


@pytest.mark.parametrize(
    ("first", "second", "outcome"),
    [
        ("accept", "reject", "disputed"),
        ("accept", "therapeutic", "disputed"),
        ("accept", "unsure", "disputed"),
        ("accept", None, "disputed"),
        (None, "therapeutic", "disputed"),
        ("unsure", "unsure", "unsure"),
        ("reject", None, "rejected"),
        (None, None, ""),
    ],
)
def test_what_two_readings_come_to(curator1, curator2, collection, article, first, second, outcome):
    read(curator1, article, first)
    read(curator2, article, second)
    assert (pair(article).outcome, ctd_rows(exported(collection))) == (outcome, [])


def test_a_ruling_settles_a_dispute_and_can_be_undone(lead, curator1, curator2, collection, article):
    read(curator1, article, "accept")
    read(curator2, article, "reject")
    on_screen = collection.decisions.last().pk
    changed = decide(curator2, pair(article), "unsure")
    with pytest.raises(Conflict):
        decide(lead, pair(article), "accept", ruling=True, seen=on_screen)

    decide(lead, pair(article), "accept", ruling=True, seen=changed.pk)
    decide(curator1, pair(article), "reject")
    assert len(ctd_rows(exported(collection))) == 1

    undo(lead, pair(article), ruling=True)
    assert (pair(article).outcome, ctd_rows(exported(collection))) == ("disputed", [])


def test_reopening_cannot_lift_the_blind(curator1, curator2, article):
    read(curator1, article, "accept")
    reopen(curator2, article)
    assert (article.state, article.blind) == ("second", True)
    reopen(curator1, article)
    finish(curator2, article)
    assert (article.state, article.blind) == ("second", True)
    finish(curator2, article, "nothing")
    assert (article.state, article.blind) == ("second", True)


def test_a_lead_can_waive_the_second_reading(lead, curator1, collection, articles):
    read(curator1, articles[0], "accept")
    decide(curator1, pair(articles[1]), "accept")
    assert waive_second_readings(lead, collection) == 1
    assert [pair(article).outcome for article in articles[:2]] == ["accepted", ""]


def test_a_new_share_leaves_begun_articles_alone(curator1, collection, articles):
    decide(curator1, pair(articles[0]), "accept")
    double_review(collection, 0)
    decide(curator1, pair(articles[1]), "accept")
    assert [pair(article).outcome for article in articles[:2]] == ["", "accepted"]


def test_agreement_counts_the_verdicts_as_they_were_while_blind(
    lead, curator1, curator2, collection, articles
):
    for article, first, second in zip(
        articles, ["accept", "reject", "accept"], ["accept", "reject", "reject"], strict=False
    ):
        read(curator2, article, second)
        read(curator1, article, first)
    read(lead, articles[3], "accept")
    read(curator1, articles[3], "accept")
    decide(curator2, pair(articles[2]), "accept")

    overall, between = agreement(collection)

    assert overall == (0.5, 4, 3)
    assert between == {(curator1, curator2): (0.4, 3, 2), (lead, curator1): (None, 1, 1)}


@pytest.mark.parametrize("seed", range(5))
def test_kappa_agrees_with_scikit_learn(seed):
    rng = random.Random(seed)
    first = rng.choices("atru", [5, 1, 8, 1], k=200)
    second = [verdict if rng.random() < 0.7 else rng.choice("atr") for verdict in first]
    assert kappa(Counter(zip(first, second, strict=True))).value == pytest.approx(
        cohen_kappa_score(first, second)
    )
