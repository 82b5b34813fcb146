import pytest

from cid_model.documents import Document
from cid_model.extractor import load_extractor
from cid_model.knowledge.evidence import MARKER, EvidenceRow, Knowledge
from cid_model.knowledge.mesh import shipped_mesh
from cid_model.zheng import pretrained
from cid_model.zheng.settings import Settings
from cid_model.zheng.training import initial_network, read_data, train
from tests.papers import IDS, article, by_pair, case_report, config, require_parser, write_corpora

SMALL = {"word_size": 16, "knowledge_size": 8, "sentence_size": 24, "document_size": 24, "filters": 16}
FILES = {"unlabelled": "cdr/train.pubtator", "ctd": "ctd.tsv", "inferred": "inferred.tsv.gz"}
CONFIG = config("zheng2018", **SMALL, **FILES, epochs=6, learning_rate=0.01, dropout=0.1, own_curation=True)
REPORT = case_report("heparin", "aspirin", "fever", "asthma", "tremor", id="900")


@pytest.fixture(scope="module")
def tiny(tmp_path_factory):
    require_parser()
    return write_corpora(tmp_path_factory.mktemp("corpora"))


@pytest.fixture(scope="module")
def extractor(tiny):
    train(CONFIG, tiny, tiny / "zheng", "cpu")
    return load_extractor(tiny / "zheng", "cpu")


def cited_by(*pmids):
    return Knowledge(EvidenceRow(IDS["heparin"], IDS[name], MARKER, pmids) for name in ("fever", "asthma"))


def test_the_bundle_scores_every_candidate_with_its_attention(extractor):
    empty, found, lonely = extractor.predict(
        [Document("", "", ""), REPORT, article("Fever.")], cited_by(1, 2)
    )
    pairs = by_pair(found)
    assert (empty, len(pairs), lonely) == ([], 6, [])
    assert {pair for pair, p in pairs.items() if p.predicted} == {("heparin", "fever"), ("heparin", "tremor")}
    assert pairs["heparin", "fever"].papers == {MARKER: 2}
    assert pairs["heparin", "fever"].attention.keys() == {MARKER, "null"}
    assert all(sum(pair.attention.values()) == pytest.approx(1) for pair in found)
    assert [REPORT.text[s.start : s.end] for s in pairs["heparin", "fever"].sentences] == [REPORT.title]
    assert extractor.predict([article("Fever.")], None) == [[]]


def test_the_papers_protocol_is_labelled_and_never_reaches_a_prediction(extractor):
    assert "paper's protocol" in extractor.name
    assert "left in" in extractor.manifest.figures["protocol"]
    without = extractor.predict([REPORT], None)[0]
    assert extractor.predict([REPORT], cited_by(900))[0] == without
    informed = extractor.predict([REPORT], cited_by(1))[0]
    assert [pair.score for pair in informed] != [pair.score for pair in without]
    assert [pair.text_score for pair in informed] == [pair.score for pair in without]


def test_the_committed_config_leaves_own_curation_out():
    assert config("zheng2018")["own_curation"] is False


def test_post_processing_spares_a_disease_in_the_title(extractor):
    body = "We saw 2 patients. Then came more heparin. Afterwards {} followed. None had acute kidney injury."
    in_title = article("Severe heparin-induced kidney disease.", body.format("tremor"))
    elsewhere = article("Severe heparin-induced fever.", body.format("kidney disease"))
    kept, dropped = (
        by_pair(p)["heparin", "kidney disease"] for p in extractor.predict([in_title, elsewhere], None)
    )
    assert kept.predicted
    assert (dropped.predicted, dropped.set_aside_for) == (False, IDS["acute kidney injury"])


def test_the_ten_folds_hold_out_each_article_once(tiny):
    def held_out(fold):
        data = read_data(Settings(**CONFIG | {"fold": fold, "parts_of_speech": False}), tiny, shipped_mesh())
        assert len(data.train) == 54
        return [one.document.pmid for one in data.held_out]

    assert sorted(pmid for fold in range(10) for pmid in held_out(fold)) == list(range(1, 61))


def test_a_second_run_starts_from_the_cached_vectors(extractor, tiny, monkeypatch):
    monkeypatch.delattr(pretrained, "pretrain")
    monkeypatch.delattr(pretrained, "train_transe")
    data = read_data(Settings(**CONFIG), tiny, shipped_mesh())
    network, vocabulary = initial_network(data, tiny, shipped_mesh(), tiny / "pretrained")
    words, _ = pretrained.text_vectors(tiny / FILES["unlabelled"], data.settings, None, tiny / "pretrained")
    row = words.names.tolist().index("ch_d006493")
    assert network.words.weight[vocabulary.words["ch_d006493"]].tolist() == words.table[row].tolist()


def test_cdr_alone_is_enough_without_knowledge(tiny, tmp_path):
    bare = CONFIG | dict.fromkeys(FILES, "") | {"knowledge": "none", "epochs": 1}
    train(bare, tiny, tmp_path / "zheng", "cpu")
    found = load_extractor(tmp_path / "zheng", "cpu").predict([REPORT], cited_by(1))[0]
    assert all(pair.attention == pair.papers == {} and pair.score == pair.text_score for pair in found)


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"fold": 10}, "0 to 9"),
        ({"knowledge": "max"}, "att_max"),
        ({"ctd": "", "inferred": ""}, "CTD's file"),
    ],
)
def test_a_wrong_config_is_refused(tiny, tmp_path, changes, cause):
    with pytest.raises(ValueError, match=cause):
        train(CONFIG | changes, tiny, tmp_path / "zheng", "cpu")
