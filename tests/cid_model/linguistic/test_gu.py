from dataclasses import replace

import pytest

from cid_model.bundle import BundleError, read_manifest
from cid_model.documents import Document
from cid_model.extractor import load_extractor
from cid_model.linguistic import parser
from cid_model.linguistic.training import train
from tests.papers import IDS, article, by_pair, case_report, config, require_parser, write_corpora


@pytest.fixture(scope="module")
def tiny(tmp_path_factory):
    require_parser()
    return write_corpora(tmp_path_factory.mktemp("corpora"))


@pytest.fixture(scope="module")
def extractor(tiny):
    train(config("gu2016", tagged_test="cdr/test.pubtator"), tiny, tiny / "gu", None)
    return load_extractor(tiny / "gu")


def test_the_bundle_scores_every_candidate_and_says_why(extractor):
    document = case_report("morphine", "aspirin", "fever", "asthma", "tremor")
    pairs = by_pair(extractor.predict([document], None)[0])
    assert len(pairs) == 6
    assert {pair for pair, p in pairs.items() if p.predicted} == {
        ("morphine", "fever"),
        ("morphine", "tremor"),
    }
    found = pairs["morphine", "fever"]
    assert found.attention == {}
    assert len(found.features) == 6
    assert [abs(w) for _, w in found.features] == sorted((abs(w) for _, w in found.features), reverse=True)
    assert [document.text[s.start : s.end] for s in found.sentences] == [document.title]
    assert len(pairs["morphine", "tremor"].sentences) == 2
    assert pairs["aspirin", "fever"].score == 0  # It has no instance.


def test_post_processing_prefers_the_more_specific_pair(extractor):
    document = article(
        "Severe heparin-induced kidney disease.", "Severe heparin-induced acute kidney injury."
    )
    pairs = by_pair(extractor.predict([document], None)[0])
    assert pairs["heparin", "acute kidney injury"].predicted
    assert not pairs["heparin", "kidney disease"].predicted
    assert pairs["heparin", "kidney disease"].set_aside_for == IDS["acute kidney injury"]


def test_scores_ignore_the_batch_the_order_of_mentions_and_given_relations(extractor):
    document = case_report("morphine", "aspirin", "fever", "asthma", "tremor")
    shuffled = replace(document, mentions=document.mentions[::-1], relations=())
    alone = extractor.predict([document], None)[0]
    assert extractor.predict([Document("", "", ""), shuffled, article("Fever.")], None) == [[], alone, []]


def test_the_manifest_has_the_tables(extractor):
    figures = extractor.manifest.figures
    assert figures["test"]["f1"] == figures["tagged_test"]["system"]["f1"] == 1
    assert figures["test_instances"]["across_sentences"]["tp"] == 10
    assert [figures["tagged_test"]["same_abstract"][key] for key in ("tp", "fp")] == [20, 40]
    assert [figures["tagged_test"]["same_sentence"][key] for key in ("tp", "fp")] == [10, 10]


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"lexicl": False}, "lexicl"),
        ({"follow": "book"}, "paper, program"),
        ({"lexical": "no"}, "bool"),
        ({"lexical": False, "dependency": False}, "Switch on"),
        ({"train": []}, "related and unrelated"),
    ],
)
def test_a_wrong_config_is_refused(tiny, tmp_path, changes, cause):
    with pytest.raises(ValueError, match=cause):
        train(config("gu2016", **changes), tiny, tmp_path / "gu", None)


def test_a_missing_parser_names_the_command(monkeypatch):
    monkeypatch.setattr(parser, "MODEL", "no_such_model")
    with pytest.raises(BundleError, match="make papers"):
        parser.load_parser.__wrapped__()


def test_table_3_is_within_two_points_of_the_paper(corpora, tmp_path):
    require_parser()
    train(config("gu2016"), corpora, tmp_path / "gu", None)
    assert read_manifest(tmp_path / "gu").figures["test"]["f1"] == pytest.approx(0.583, abs=0.02)
