import pytest

from cid_model.knowledge.mesh import shipped_mesh
from cid_model.linguistic.descriptions import DESCRIPTIONS
from cid_model.linguistic.features import features
from cid_model.linguistic.instances import build_instances, too_general
from cid_model.linguistic.parser import Arc
from cid_model.linguistic.settings import Settings
from cid_model.linguistic.text import read_articles
from tests.papers import IDS, article, config, require_parser

PAPER, PROGRAM = (Settings(**config("gu2016", follow=follow)) for follow in ("paper", "program"))


@pytest.fixture(autouse=True)
def _parser():
    require_parser()


def read(*arguments):
    return read_articles([article(*arguments)], shipped_mesh())[0]


def instances(settings, *text):
    return list(build_instances(read(*text), settings))


def names(read_article, settings=PAPER):
    (instance,) = build_instances(read_article, settings)
    return set(features(read_article, instance, settings))


def test_each_sentence_gives_its_nearest_mentions():
    found = instances(
        PAPER, "Aspirin-induced fever.", "Aspirin was given, and aspirin-treated men with fever."
    )
    assert [(one.chemical_place.sentence, one.token_distance) for one in found] == [(0, 3), (1, 5)]


@pytest.mark.parametrize(("between", "kept"), [(8, 1), (9, 0)])
def test_token_distance_is_under_ten(between, kept):
    title = f"Aspirin {'and ' * between}fever."
    assert len(instances(PAPER, title)) == kept
    assert len(instances(PROGRAM, title)) == 1


def test_mentions_in_parentheses_are_ignored_unless_the_program_has_no_others():
    assert instances(PAPER, "Fever after a drug (such as aspirin).") == []
    assert len(instances(PROGRAM, "Fever after a drug (such as aspirin).")) == 1
    (kept,) = instances(PROGRAM, "Fever (aspirin) after some aspirin.")
    assert not kept.chemical_place.in_parentheses


@pytest.mark.parametrize("settings", [PAPER, PROGRAM])
def test_only_a_disease_with_no_instance_within_a_sentence_is_paired_across(settings):
    found = instances(settings, "Aspirin and fever.", "We gave heparin. Tremor followed.")
    assert {(one.pair, one.sentence_distance) for one in found} == {
        ((IDS["aspirin"], IDS["fever"]), 0),
        ((IDS["aspirin"], IDS["tremor"]), 2),
        ((IDS["heparin"], IDS["tremor"]), 1),
    }


def test_sentence_distance_is_under_three():
    text = "On aspirin.", "We waited. We watched. Tremor followed."
    assert instances(PAPER, *text) == []
    assert [one.sentence_distance for one in instances(PROGRAM, *text)] == [3]


def test_toxicity_is_no_specific_disease():
    assert instances(PROGRAM, "Aspirin toxicity.") == []


def test_hypernym_filtering_takes_broader_diseases_and_chemicals_of_a_positive_pair():
    text = "Morphine derivatives and kidney disease.", "Morphine, not aspirin, caused acute kidney injury."
    assert too_general(read(*text, [("morphine", "acute kidney injury")]), shipped_mesh()) == {
        (IDS["morphine"], IDS["kidney disease"]),
        (IDS["morphine derivatives"], IDS["acute kidney injury"]),
    }


def test_lexical_features():
    one = names(read("A report that aspirin caused acute kidney injury in rats."))
    assert one >= {
        *("CMTXT=aspirin", "CBOW=aspirin", "DMTXT=acute kidney injury", "DBOW=kidney", "DPOS=JJ", "WINT"),
        *("WVFL", "WVTFL=caused", "WVLFL=cause", "WBFL", "WBTFL=caused", "WBLFL=cause", "WBTPOS=VBD"),
        *("BM1F=that", "BM1L=report", "AM2F=in", "AM2L=rats", "AM2LL=rat"),
    }
    many = names(read("A report.", "Fever was thought to be caused by aspirin."))
    assert many >= {"WVF=was", "WVFLM=be", "WVO=thought", "WVOLM=think", "WVL=caused", "WBF=was", "WBLPOS=IN"}
    assert "WINT" not in many
    assert names(read("Aspirin fever.")) >= {"WVNULL", "WBNULL"}


def test_dependency_features():
    parsed = read("Aspirin led to acute kidney injury.")
    parsed.arcs[0] = [Arc(1, "nsubj"), Arc(1, "ROOT"), Arc(1, "prep"), Arc(2, "pobj"), Arc(1, "punct")]
    assert names(parsed, Settings(**config("gu2016", lexical=False))) == {
        *("DPR2C=↓nsubj", "DPR2D=↓prep↓pobj", "WRCD", "DPC2D=↑↓↓", "DPC2DR=↑nsubj↓prep↓pobj"),
        *("DPNS=led to", "VBLS=lead"),
    }


def test_features_across_sentences():
    same = names(read("A report.", "METHODS: Aspirin was given. More aspirin was given. Fever followed."))
    assert same >= {"CBOW=aspirin", "DBOW=fever", "SDIST=1", "CFRQ=2", "DFRQ=1", "WCO", "WDO", "SMBLOCK"}
    other = names(read("A report.", "METHODS: Aspirin was given. RESULTS: Fever followed."), PROGRAM)
    assert "SMBLOCK" not in other
    assert other >= {"CFRQB=1", "CMOST", "CMOSTB"}
    assert {feature.partition("=")[0] for feature in same | other} <= DESCRIPTIONS.keys()
