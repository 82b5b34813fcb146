import pytest

from cid_model.documents import CHEMICAL, DISEASE, Document, Mention
from cid_model.entities.dictionary import DictionaryTagger
from cid_model.entities.lexicon import Lexicon
from cid_model.entities.linker import Linker
from cid_model.knowledge.mesh import shipped_mesh
from cid_model.training.lexicon import learn_lexicon

ASTHMA, PAIN, FEVER = "D001249", "D010146", "D005334"


def labelled(name, id, type=DISEASE):
    return Document("1", name, "No death.", (Mention(0, len(name), name, type, (id,)),))


@pytest.fixture(scope="module")
def lexicon():
    main = [labelled("wheezeitis", ASTHMA), labelled("Wheezeitis", ASTHMA), labelled("wheezeitis", PAIN)]
    main += [labelled("fever", PAIN), labelled("sevo gas", "C009250", CHEMICAL), labelled("bad pain", PAIN)]
    extra = [labelled("wheezeitis", FEVER), labelled("hotness", FEVER)]
    return learn_lexicon(main, shipped_mesh(), extra, automatic=[labelled("zorvexin", "C000002", CHEMICAL)])


@pytest.mark.parametrize(
    ("name", "type", "id"),
    [
        ("WHEEZEITIS", DISEASE, ASTHMA),  # Most of the main articles say so.
        ("fever", DISEASE, FEVER),  # One article doesn't overrule MeSH.
        ("hotness", DISEASE, FEVER),
        ("sevo gas", CHEMICAL, "D000077149"),  # Today's ID.
        ("zorvexin", CHEMICAL, "C000002"),
    ],
)
def test_names(lexicon, name, type, id):
    assert Linker(shipped_mesh(), lexicon).exact(name, type) == (id,)


def test_it_learns_which_words_stand_for_each_other(lexicon):
    assert lexicon.substitutes["renal"]["kidne"] > 0.5


def test_names_that_articles_leave_unmarked_are_not_tagged(lexicon):
    tagged = DictionaryTagger(shipped_mesh(), lexicon).tag(Document("1", "Death from wheezeitis", ""))
    assert [mention.text for mention in tagged.mentions] == ["wheezeitis"]


def test_it_is_saved_whole(lexicon, tmp_path):
    lexicon.save(tmp_path)
    assert lexicon.ranker
    assert Lexicon.load(tmp_path) == lexicon
