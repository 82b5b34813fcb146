from dataclasses import replace

from cid_model.documents import CHEMICAL, DISEASE, Document, Mention, Relation
from cid_model.evaluation.concepts import concept_figures
from cid_model.knowledge.mesh import shipped_mesh


def test_figures_compare_todays_ids_and_hide_the_answers():
    old = Mention(0, 10, "carvedilol", CHEMICAL, ("C043211",))
    asthma, pain = (
        Mention(11, 17, "asthma", DISEASE, ("D001249",)),
        Mention(18, 22, "pain", DISEASE, ("D010146",)),
    )
    relations = (Relation("C043211", "D001249"), Relation("C043211", "D010146"))
    gold = Document("1", "carvedilol asthma pain", "", (old, asthma, pain), relations)
    found = (replace(old, ids=("D000077261",)), asthma, replace(pain, ids=("D005334", "D003371")))

    def annotate(documents):
        assert documents == [Document("1", gold.title, "")]
        return [replace(documents[0], mentions=found)]

    figures = concept_figures(annotate, [gold], shipped_mesh(), training=[replace(gold, mentions=(asthma,))])
    assert figures[CHEMICAL]["f1"] == 100
    diseases = figures[DISEASE]
    assert (diseases["precision"], diseases["recall"], diseases["f1"]) == (33.3, 50, 40)
    assert (diseases["unseen"], diseases["unseen_recall"]) == (1, 0)
    assert figures["relations"] == {"count": 2, "both_ends": 50}
