import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cid_model.documents import CHEMICAL, DISEASE, Document, Mention, Origin
from cid_model.entities.annotator import Annotator
from cid_model.entities.dictionary import DictionaryTagger
from cid_model.entities.lexicon import Lexicon
from cid_model.entities.tagger import Span
from cid_model.knowledge.mesh import shipped_mesh

ARTICLE = Document(
    "1",
    "Carvedilol and cisplatin-induced acute kidney injury in rats.",
    "Cisplatin (CP) causes acute kidney injury (AKI). Mean arterial pressure (MAP) was measured after CP. "
    "AKI was milder with carvedilol, which may lead to new treatments.",
)


@pytest.fixture(scope="module")
def annotator():
    return Annotator.load(device="cpu")


def names(document):
    return [(mention.text, *map(shipped_mesh().name, mention.ids)) for mention in document.mentions]


EXPECTED = [
    ("Carvedilol", "Carvedilol"),
    ("cisplatin", "Cisplatin"),
    ("acute kidney injury", "Acute Kidney Injury"),
    ("Cisplatin", "Cisplatin"),
    ("CP", "Cisplatin"),
    ("acute kidney injury", "Acute Kidney Injury"),
    ("AKI", "Acute Kidney Injury"),
    ("CP", "Cisplatin"),
    ("AKI", "Acute Kidney Injury"),
    ("carvedilol", "Carvedilol"),
]


def test_a_plain_article_is_tagged_and_linked(annotator):
    [tagged] = annotator.annotate([ARTICLE])
    assert names(tagged) == EXPECTED
    assert {mention.origin for mention in tagged.mentions} == {Origin.TAGGER}


def test_the_dictionary_alone(annotator):
    assert names(DictionaryTagger(shipped_mesh(), annotator.linker.lexicon).tag(ARTICLE)) == EXPECTED
    assert ("CP", "Cisplatin") in names(DictionaryTagger(shipped_mesh(), Lexicon()).tag(ARTICLE))


def test_each_article_of_a_batch_gets_what_it_lacks(annotator):
    whole = Document("2", "Aspirin and asthma", "", (Mention(0, 7, "Aspirin", CHEMICAL, ("C000002",)),))
    unlinked = Document("3", "Aspirin and asthma", "", (Mention(12, 18, "asthma", DISEASE),))
    genes = Document("4", "TP53 in cisplatin nephrotoxicity", "", (Mention(0, 4, "TP53", "Gene", ("7157",)),))
    empty = Document("5", "", "")
    done = annotator.annotate([whole, ARTICLE, unlinked, empty, genes])
    assert done[0] == whole
    assert names(done[1]) == EXPECTED
    assert done[2].mentions == (Mention(12, 18, "asthma", DISEASE, ("D001249",), origin=Origin.LINKER),)
    assert done[3] == empty
    assert [mention.text for mention in done[4].mentions] == ["TP53", "cisplatin", "nephrotoxicity"]


def test_a_new_name_is_marked_everywhere_without_an_id(annotator):
    document = Document("1", "Zorvatinib works.", "Zorvatinib and Zorvatinibs.")
    tagged = annotator.from_spans(document, [Span(0, 10, CHEMICAL, 0.99)])
    assert [(mention.start, mention.ids) for mention in tagged.mentions] == [(0, ()), (18, ())]
    assert annotator.from_spans(document, [Span(0, 10, CHEMICAL, 0.4)]).mentions == ()


def test_a_short_form_of_something_else_is_not_a_mention(annotator):
    document = Document("1", "Motor imagery (MI) was trained.", "")
    assert annotator.from_spans(document, [Span(15, 17, DISEASE, 0.99)]).mentions == ()


def test_tagged_articles_never_load_the_network():
    code = """
import sys
from cid_model.documents import *
from cid_model.entities.annotator import Annotator
[done] = Annotator.load().annotate([Document("1", "asthma", "", (Mention(0, 6, "asthma", DISEASE),))])
assert done.mentions[0].ids and "torch" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", code], check=True)


WORDS = st.sampled_from(
    ["cisplatin", "renal failure", " (RF)", "RF", " and ", " ", "-", "\n", "İ", "😀", "½", "é"]
)


@settings(max_examples=60, deadline=None, derandomize=True)
@given(st.lists(WORDS | st.text(max_size=3), max_size=20).map("".join))
def test_mentions_fit_the_text_and_never_overlap(annotator, text):
    [tagged] = annotator.annotate([Document("1", "Seizures", text)])
    end = 0
    for mention in tagged.mentions:
        assert end <= mention.start < mention.end
        assert tagged.text[mention.start : mention.end] == mention.text
        end = mention.end
