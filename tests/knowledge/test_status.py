from cid_model.knowledge.evidence import MARKER, THERAPEUTIC
from curator.accounts.members import create_collection
from curator.knowledge.models import TeamRelation
from curator.knowledge.status import PairKnowledge, pair_knowledge
from curator.knowledge.team import record_outcome
from tests.word_model import CATALEPSY, CISPLATIN, KIDNEY, SEIZURES

PAIRS = [(CISPLATIN, disease) for disease in (KIDNEY, SEIZURES, CATALEPSY)]


def test_without_ctd_there_is_no_status(collection):
    assert pair_knowledge(collection, PAIRS, 1) == dict.fromkeys(PAIRS, PairKnowledge())
    assert pair_knowledge(collection, []) == {}


def test_only_a_marker_row_makes_a_pair_known(collection, load_ctd, django_assert_num_queries):
    load_ctd((*PAIRS[0], MARKER, "1|2"), (*PAIRS[1], THERAPEUTIC, "1"), *[(*PAIRS[2], "", "1")] * 3)
    with django_assert_num_queries(1):
        known = pair_knowledge(collection, PAIRS, 1)
    assert [pair.status for pair in known.values()] == ["own", "new", "new"]
    assert known[PAIRS[2]].inferred_genes == 3
    assert pair_knowledge(collection, PAIRS, 3)[PAIRS[0]].status == "other"


def test_ctds_old_ids_are_stored_as_todays(collection, load_ctd):
    load_ctd(("C043211", KIDNEY, MARKER, "1|3"), ("D000077261", KIDNEY, MARKER, "1|2"))
    [known] = pair_knowledge(collection, [("D000077261", KIDNEY)]).values()
    assert known.pmids == {MARKER: (1, 2, 3)}


def test_the_teams_papers_are_counted_apart(collection, lead):
    for paper in (1, 2, 2, 3):
        record_outcome(collection.pk, paper, *PAIRS[0], MARKER)
    record_outcome(collection.pk, 3, *PAIRS[0], THERAPEUTIC)
    record_outcome(create_collection(lead, "Other").pk, 4, *PAIRS[0], MARKER)
    assert TeamRelation.objects.count() == 4
    assert pair_knowledge(collection, PAIRS, 1)[PAIRS[0]].team_papers == {MARKER: 1, THERAPEUTIC: 1}
