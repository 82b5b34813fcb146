"""The shipped relation model, through the interface that the app uses."""

import random
from dataclasses import replace

import pytest
import torch

from cid_model.documents import CHEMICAL, DISEASE, Document, Mention, Relation
from cid_model.evaluation.report import report
from cid_model.extractor import load_extractor
from cid_model.formats import read_documents
from cid_model.knowledge.ctd import evidence_rows
from cid_model.knowledge.evidence import INFERRED, MARKER, NULL, RELATED, THERAPEUTIC, EvidenceRow, Knowledge
from tests.articles import (
    ACUTE_KIDNEY_INJURY,
    CATALEPSY,
    CISPLATIN,
    HALOPERIDOL,
    KIDNEY_DISEASES,
    LIDOCAINE,
    SEIZURES,
    article,
)

CASE = article(
    "Cisplatin-induced acute kidney injury: a case report.",
    "A man with a history of seizures was given cisplatin. A biopsy was taken under lidocaine. "
    "We conclude that cisplatin caused acute kidney injury in this patient.",
)
OTHERS = tuple(range(900000100, 900000120))


@pytest.fixture(scope="module")
def extractor():
    """In float32, so that scores can be compared closely."""
    loaded = load_extractor(device="cpu")
    loaded.network.float()
    return loaded


def pairs(extractor, document, rows=()):
    (predictions,) = extractor.predict([document], Knowledge(rows))
    return {(pair.chemical, pair.disease): pair for pair in predictions}


def scores(predictions):
    return {(pair.chemical, pair.disease): pair.score for pair in predictions}


def test_scores_every_pair_and_predicts_the_stated_one(extractor):
    found = pairs(extractor, CASE)
    assert len(found) == 4
    assert [ends for ends, pair in found.items() if pair.predicted] == [(CISPLATIN, ACUTE_KIDNEY_INJURY)]
    assert not found[LIDOCAINE, SEIZURES].same_sentence
    best = found[CISPLATIN, ACUTE_KIDNEY_INJURY]
    sentence = CASE.text[best.sentences[0].start : best.sentences[0].end].lower()
    assert best.same_sentence
    assert "cisplatin" in sentence
    assert "acute kidney injury" in sentence


@pytest.mark.parametrize(
    ("sentence", "predicted"),
    [
        ("Haloperidol also caused seizures.", True),
        ("Haloperidol caused seizures that did not respond to treatment.", True),
        ("Haloperidol did not cause seizures.", False),
        ("Seizures were not seen.", False),
        ("There was a family history of seizures.", False),
    ],
)
def test_a_denial_outweighs_what_ctd_knows(extractor, sentence, predicted):
    report = article("Haloperidol-induced catalepsy.", f"A woman had catalepsy after haloperidol. {sentence}")
    rows = [EvidenceRow(HALOPERIDOL, disease, MARKER, OTHERS) for disease in (CATALEPSY, SEIZURES)]
    found = pairs(extractor, report, rows)
    assert (found[HALOPERIDOL, CATALEPSY].predicted, found[HALOPERIDOL, SEIZURES].predicted) == (
        True,
        predicted,
    )


def test_without_knowledge_all_attention_is_on_null(extractor):
    for pair in pairs(extractor, CASE).values():
        assert (pair.attention, pair.papers, pair.score) == ({NULL: 1.0}, {}, pair.text_score)


def test_attention_covers_the_evidence_that_exists(extractor):
    rows = [
        EvidenceRow(CISPLATIN, ACUTE_KIDNEY_INJURY, MARKER, OTHERS),
        EvidenceRow(CISPLATIN, KIDNEY_DISEASES, MARKER, OTHERS[:3]),
        EvidenceRow(LIDOCAINE, SEIZURES, THERAPEUTIC, OTHERS[:1]),
    ]
    found = pairs(extractor, CASE, rows)
    known = found[CISPLATIN, ACUTE_KIDNEY_INJURY]
    assert known.papers == {MARKER: 20, RELATED: 3}
    assert set(known.attention) == {MARKER, RELATED, NULL}
    assert sum(known.attention.values()) == pytest.approx(1)
    assert set(found[LIDOCAINE, SEIZURES].attention) == {THERAPEUTIC, NULL}


def test_known_causes_score_higher(extractor):
    known = pairs(extractor, CASE, [EvidenceRow(CISPLATIN, SEIZURES, MARKER, OTHERS)])[CISPLATIN, SEIZURES]
    assert known.score > known.text_score


def test_own_curation_and_inferred_rows_change_nothing(extractor):
    rows = [EvidenceRow(CISPLATIN, SEIZURES, MARKER, OTHERS)]
    more = [
        EvidenceRow(CISPLATIN, SEIZURES, MARKER, (CASE.pmid,)),
        EvidenceRow(LIDOCAINE, KIDNEY_DISEASES, MARKER, (CASE.pmid,)),
        EvidenceRow(LIDOCAINE, "D000001", THERAPEUTIC, (CASE.pmid,)),
        EvidenceRow(LIDOCAINE, SEIZURES, INFERRED, ()),
    ]
    assert pairs(extractor, CASE, rows + more) == pairs(extractor, CASE, rows)


def test_line_order_and_given_relations_change_nothing(extractor):
    mentions = random.Random(1).sample(CASE.mentions * 2, 2 * len(CASE.mentions))
    changed = replace(CASE, mentions=tuple(mentions), relations=(Relation(LIDOCAINE, SEIZURES),))
    assert pairs(extractor, changed) == pairs(extractor, CASE)


def test_the_batch_changes_nothing(extractor):
    filler = "The animals were weighed daily. "
    documents = [article("Haloperidol.", filler * n + "It caused catalepsy.") for n in (0, 60, 84, 90, 150)]
    documents += [Document("1", "No mentions.", ""), CASE]
    together = extractor.predict(documents, None)
    assert together[-2] == []
    for document, predictions in zip(documents, together, strict=True):
        assert scores(predictions) == pytest.approx(scores(extractor.predict([document], None)[0]), abs=1e-4)


def test_a_long_abstract_is_read_to_its_end(extractor):
    def score(ending):
        document = article("A study.", "The animals were weighed daily. " * 400 + ending)
        (pair,) = pairs(extractor, document).values()
        assert document.text[pair.sentences[0].start : pair.sentences[0].end] == ending
        return pair.score

    assert score("Lidocaine induced seizures.") > score("Lidocaine protected against seizures.")


def test_mentions_on_spaces_and_dropped_characters_are_scored(extractor):
    mentions = (Mention(0, 2, "\u200b ", CHEMICAL, (CISPLATIN,)), Mention(7, 8, " ", DISEASE, (SEIZURES,)))
    (pair,) = pairs(extractor, Document("1", "\u200b [PAD]", "", mentions)).values()
    assert 0 < pair.score < 1


def test_very_many_mentions_are_scored(extractor):
    (pair,) = pairs(extractor, article("A study.", "Lidocaine induced seizures. " * 250)).values()
    assert 0 < pair.score < 1


@pytest.mark.parametrize("device", ["cpu"] + ["cuda"] * torch.cuda.is_available())
def test_reduced_precision_agrees_with_float32(extractor, device):
    (reduced,) = load_extractor(device=device).predict([CASE], None)
    assert scores(reduced) == pytest.approx(scores(extractor.predict([CASE], None)[0]), abs=0.02)


def test_the_shipped_model_fits_real_abstracts(extractor, corpora):
    """A guard against inputs drifting from what it was trained on, not a measure of accuracy."""
    documents = list(read_documents(corpora / "cdr/train.pubtator"))[:60]
    knowledge = Knowledge(
        evidence_rows(corpora / "ctd/CTD_curated_chemicals_diseases.csv.gz", extractor.mesh)
    )
    assert report(documents, extractor.predict(documents, knowledge), knowledge, extractor.mesh)["f1"] > 0.7
