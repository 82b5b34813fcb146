from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.core.exceptions import ValidationError
from django.db import connection
from django.utils import timezone

from curator.accounts.members import set_role
from curator.accounts.models import User
from curator.review import statistics
from curator.review.assignments import assign, take_back
from curator.review.decisions import decide
from curator.review.filters import ArticleFilter
from curator.review.models import Decision, Event, Reading
from curator.review.queue import finish, next_article, open_article, previous_article, progress, reopen, skip
from tests.team import pair, read
from tests.word_model import CISPLATIN, KIDNEY, document


@pytest.fixture
def articles(add_articles, load_ctd):
    """Their expected new relations are 0.2, 0, 1.4 and 0.7; their best scores 0.2, 0.8, 0.7 and 0.7."""
    load_ctd((CISPLATIN, KIDNEY, "marker/mechanism", "7"))
    return add_articles(
        document(1, "A quiet title.", "Haloperidol and seizures."),
        document(2, "Cisplatin causes kidney injury.", ""),
        document(3, "Haloperidol causes catalepsy and seizures.", ""),
        document(4, "Haloperidol causes catalepsy.", ""),
    )


def work_through(user, collection, **options):
    pmids = []
    while article := next_article(user, collection, **options):
        pmids.append(article.pmid)
        finish(user, article)
    return pmids


@pytest.mark.parametrize(
    ("order", "pmids"),
    [(None, [3, 4, 1, 2]), ("score", [2, 3, 4, 1]), ("uncertainty", [3, 4, 1, 2]), ("upload", [1, 2, 3, 4])],
)
def test_each_order(lead, collection, articles, order, pmids):
    assert work_through(lead, collection, order=order) == pmids
    assert not Decision.objects.exists()


def test_within_a_filter(lead, collection, articles):
    within = ArticleFilter({"q": "seizures"}, collection.articles.all(), user=lead).qs
    assert work_through(lead, collection, within=within) == [3, 1]


def test_an_unscored_article_is_not_handed_out(lead, collection, articles):
    collection.articles.exclude(pmid=2).update(scored=False)
    assert work_through(lead, collection) == [2]


def test_a_lease_keeps_others_off_until_it_runs_out(curator1, curator2, collection, articles):
    assert [next_article(user, collection).pmid for user in (curator1, curator2, curator1)] == [3, 4, 3]
    assert open_article(curator2, articles[2]).holder == curator1

    Reading.objects.filter(curator=curator1).update(lease_until=timezone.now() - timedelta(seconds=1))

    assert next_article(curator2, collection).pmid == 3
    assert next_article(curator1, collection).pmid == 4  # Taking one article let go of the other.


@pytest.mark.django_db(transaction=True)
def test_curators_who_ask_at_once_get_different_articles(collection, add_articles):
    add_articles(*map(document, range(1, 25)))
    users = [User.objects.create_user(f"curator{n}") for n in range(6)]

    def work(user):
        try:
            return work_through(user, collection)
        finally:
            connection.close()

    with ThreadPoolExecutor(len(users)) as pool:
        assert sorted(pmid for pmids in pool.map(work, users) for pmid in pmids) == list(range(1, 25))


def test_assignments_come_first_and_are_kept_from_others(lead, curator1, curator2, collection, articles):
    assert assign(lead, collection, collection.articles.filter(pmid__lte=2), curator1, limit=1) == 1
    assert assign(lead, collection, collection.articles.filter(pmid=1), curator2) == 0

    assert next_article(curator1, collection).pmid == 1
    open_article(curator1, articles[1])
    assert work_through(curator2, collection) == [3, 4]

    assert take_back(curator1, collection) == 1
    assert work_through(curator2, collection) == [1]


def test_an_assignment_ends_when_someone_else_finishes_the_article(lead, curator1, collection, articles):
    assign(lead, collection, collection.articles.all(), curator1)
    finish(lead, articles[0])
    [load] = [load for load in statistics.workloads(collection, [curator1]) if load.curator == curator1]
    assert load.assigned == 3


def test_a_viewer_is_assigned_nothing(lead, curator1, collection, articles):
    set_role(collection, curator1, "viewer")
    with pytest.raises(ValidationError, match="can't curate"):
        assign(lead, collection, collection.articles.all(), curator1)


def test_a_skipped_article_goes_to_others(curator1, curator2, collection, articles):
    skip(curator1, next_article(curator1, collection))
    assert work_through(curator1, collection) == [4, 1, 2]
    assert work_through(curator2, collection) == [3]


def test_reopening_returns_an_article_with_its_decisions(lead, curator1, collection, articles):
    read(curator1, articles[1], "accept")
    reopen(lead, articles[1])
    assert (articles[1].state, pair(articles[1]).outcome) == ("started", "accepted")
    assert work_through(curator1, collection) == [3, 4, 1, 2]


def test_nothing_to_curate_contradicts_an_acceptance(lead, articles):
    decide(lead, pair(articles[1]), "accept")
    with pytest.raises(ValidationError, match="accepted a pair"):
        finish(lead, articles[1], "nothing")


def test_finishing_twice_is_recorded_once_and_back_retraces_the_way(lead, articles):
    for article in (articles[2], articles[0], articles[0]):
        finish(lead, article)
    assert Event.objects.count() == 2
    way_back = [previous_article(lead, article) for article in (articles[3], articles[0], articles[2])]
    assert way_back == [articles[0], articles[2], None]


def test_progress_and_what_is_expected_to_remain(lead, collection, articles):
    finish(lead, articles[3], "full_text")
    finish(lead, articles[1], "nothing")

    now, points = progress(collection), statistics.expected_yield(collection)

    assert (now.total, now.finished, now.by_state["full_text"]) == (4, 2, 1)
    assert now.expected_new == pytest.approx(1.6)
    assert points == [(0, 0), (1, pytest.approx(1.4)), (2, pytest.approx(1.6))]
    assert [statistics.articles_for(share, points) for share in (0.5, 0.9)] == [1, 2]
    assert statistics.throughput(collection, 3)[-1] == (timezone.localdate(), 2)


@pytest.mark.parametrize(
    ("query", "pmids"),
    [
        ({"state": "done"}, [2]),
        ({"new": "true"}, [3, 4]),
        ({"assigned": "me"}, [1]),
        ({"assigned": "anyone"}, [1, 3]),
        ({"assigned": "nobody"}, [2, 4]),
        ({"skipped": "true"}, [4]),
        ({"skipped": "false", "q": "catalepsy"}, [3]),
        ({"pmid": "4"}, [4]),
        ({"has_pmid": "false"}, []),
    ],
)
def test_the_article_filter(lead, curator1, collection, articles, query, pmids):
    assign(lead, collection, collection.articles.filter(pmid=1), lead)
    assign(lead, collection, collection.articles.filter(pmid=3), curator1)
    finish(lead, articles[1])
    skip(lead, articles[3])
    assert sorted(a.pmid for a in ArticleFilter(query, collection.articles.all(), user=lead).qs) == pmids
