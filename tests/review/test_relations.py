import pytest

from curator.accounts.members import create_collection
from curator.review import relations as browser
from curator.review import statistics
from curator.review.decisions import decide
from curator.review.relations import Scope
from tests.team import pair
from tests.word_model import CATALEPSY, CISPLATIN, HALOPERIDOL, KIDNEY, SEIZURES, document

NERVOUS_SYSTEM_DISEASES, ORGANIC_CHEMICALS, CARVEDILOL = "D009422", "D009930", "D000077261"


@pytest.fixture
def articles(lead, add_articles, load_ctd):
    load_ctd((CISPLATIN, KIDNEY, "marker/mechanism", "1|7"))
    add_articles(document(9), into=create_collection(lead, "Other"))
    articles = add_articles(
        *map(document, (1, 2, 3)),
        *(document(n, "Haloperidol causes catalepsy.", f"Study {n}.") for n in (4, 5)),
        document(6, "Carvedilol causes seizures.", ""),
    )
    decide(lead, pair(articles[0]), "accept")
    decide(lead, pair(articles[1]), "reject", reason="negated")
    decide(lead, pair(articles[1], disease=SEIZURES), "accept")
    return articles


def listed(collection, **scope):
    found, _ = browser.relations(collection, Scope(**scope), "articles", 0, 10)
    return [(relation.chemical, relation.disease) for relation in found]


def test_pairs_are_grouped_by_todays_ids_with_their_decisions(collection, articles):
    found, more = browser.relations(collection, Scope(), "articles", 0, 3)
    assert [(r.chemical_name, r.disease_name, r.outcomes, r.score, r.in_ctd) for r in found] == [
        ("Cisplatin", "Kidney Diseases", {"": 1, "accepted": 1, "rejected": 1}, 0.8, True),
        ("Haloperidol", "Catalepsy", {"": 2}, 0.7, False),
        ("Carvedilol", "Seizures", {"": 1}, 0.7, False),
    ]
    assert more
    [last], more = browser.relations(collection, Scope(), "score", 3, 3)
    assert (last.chemical, last.disease, last.score, more) == (CISPLATIN, SEIZURES, 0.2, False)


@pytest.mark.parametrize(
    ("scope", "pairs"),
    [
        ({"disease": KIDNEY}, [(CISPLATIN, KIDNEY)]),
        ({"disease": NERVOUS_SYSTEM_DISEASES, "chemical": CISPLATIN}, [(CISPLATIN, SEIZURES)]),
        ({"chemical": ORGANIC_CHEMICALS}, [(HALOPERIDOL, CATALEPSY), (CARVEDILOL, SEIZURES)]),
        ({"query": "PERIDO"}, [(HALOPERIDOL, CATALEPSY)]),
        ({"query": "haldol"}, [(HALOPERIDOL, CATALEPSY)]),
        ({"query": "cisplatin seizures"}, [(CISPLATIN, SEIZURES)]),
        ({"query": KIDNEY}, [(CISPLATIN, KIDNEY)]),
        ({"query": "%'\""}, []),
        ({"show": "accepted", "new_to_ctd": True}, [(CISPLATIN, SEIZURES)]),
    ],
)
def test_filters(collection, articles, scope, pairs):
    assert listed(collection, **scope) == pairs


def test_a_pair_lists_the_articles_that_do_not_predict_it_too(collection, articles):
    assert [c.article.pmid for c in browser.occurrences(collection, CISPLATIN, SEIZURES)] == [1, 2, 3]
    assert [c.article.pmid for c in browser.occurrences(collection, CISPLATIN, KIDNEY, "undecided")] == [3]


def test_the_heat_map_keeps_the_busiest(collection, articles):
    chemicals, diseases, cells = browser.heat_map(collection, Scope(), 2, 2)
    assert (list(chemicals.values()), list(diseases)) == (["Cisplatin", "Haloperidol"], [KIDNEY, CATALEPSY])
    assert (cells[CISPLATIN, KIDNEY], cells[HALOPERIDOL, CATALEPSY]) == (3, 2)


def test_the_dashboards_tally(collection, articles):
    tally = statistics.tally(collection)
    assert (tally.outcomes, tally.reasons) == ({"accepted": 2, "rejected": 1}, {"negated": 1})
    assert (tally.accepted_by_status, tally.new_to_ctd) == ({"own": 1, "new": 1}, 1)
    assert tally.settled_by_band == [0, 0, 1, 0, 0, 0, 0, 0, 2, 0]
    assert tally.accepted_by_band == [0, 0, 1, 0, 0, 0, 0, 0, 1, 0]
