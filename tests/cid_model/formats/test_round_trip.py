from dataclasses import replace

import bioc
import pytest
from bioc import biocjson, biocxml
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from cid_model.documents import CHEMICAL, DISEASE, Document, Mention, Origin, Relation, RelationType
from cid_model.formats import bioc_writer, pubtator
from tests.reading import case, parse

SEEDED = settings(max_examples=60, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))

LETTERS = st.characters(min_codepoint=32, exclude_categories=["Cs"], exclude_characters="\ufffd\ufffe\uffff")
TEXTS = st.text(LETTERS | st.sampled_from(" |ta\"'<&>#,\u2028\x85𝛽"), max_size=40)
NAMES = st.text('abµ<&,"', min_size=1, max_size=6)
IDS = {CHEMICAL: ["D002945", "C000596361", "CHEBI:27899"], DISEASE: ["D007674", "C537014", "OMIM:104300"]}


@st.composite
def mentions(draw, text):
    start = draw(st.integers(0, len(text) - 1))
    end = draw(st.integers(start + 1, len(text)))
    kind = draw(st.sampled_from([CHEMICAL, DISEASE, "SequenceVariant"]))
    ids = draw(st.lists(st.sampled_from(IDS.get(kind, ["c|SUB|A|10|G;RS#:1"])), unique=True))
    parts = draw(st.lists(NAMES, max_size=3)) if kind in IDS else []
    return Mention(start, end, text[start:end], kind, tuple(ids), tuple(parts), draw(st.sampled_from(Origin)))


@st.composite
def documents(draw):
    title, abstract = draw(st.tuples(TEXTS, TEXTS).filter(lambda texts: "".join(texts).strip()))
    relation = st.builds(
        Relation,
        st.sampled_from(IDS[CHEMICAL]),
        st.sampled_from(IDS[DISEASE]),
        st.sampled_from(RelationType),
        st.none() | st.floats(0, 1),
    )
    return Document(
        draw(st.sampled_from(["", "900000001", "my notes, 2"])),
        title,
        abstract,
        tuple(sorted(draw(st.lists(mentions(f"{title} {abstract}"), max_size=5)), key=lambda m: m.start)),
        tuple(draw(st.lists(relation, max_size=4, unique_by=lambda r: (r.chemical, r.disease, r.type)))),
        draw(st.sampled_from(["", "J Made Up. 2000 & on"])),
        draw(st.none() | st.integers(1781, 2099)),
        draw(st.sampled_from(["", "10.1000/(a)<1>;2-#"])),
    )


COLLECTIONS = st.lists(documents(), min_size=1, max_size=3)


@SEEDED
@given(COLLECTIONS)
def test_pubtator_keeps_all_that_it_has_a_place_for(collection):
    expected = [
        replace(
            d,
            journal="",
            year=None,
            doi="",
            mentions=tuple(replace(m, origin=Origin.FILE) for m in d.mentions),
        )
        for d in collection
    ]
    assert parse("".join(map(pubtator.format_document, collection))) == (expected, [])


@pytest.mark.parametrize("write", [bioc_writer.format_xml, bioc_writer.format_json])
@SEEDED
@given(collection=COLLECTIONS)
def test_bioc_keeps_everything(write, collection):
    assert parse("".join(write(collection))) == (collection, [])


@pytest.mark.parametrize(
    ("write", "package"), [(bioc_writer.format_xml, biocxml), (bioc_writer.format_json, biocjson)]
)
def test_the_bioc_package_reads_and_validates_our_files(write, package):
    ours, _ = parse(case(14) + case(7))
    theirs = package.loads("".join(write(ours)))
    bioc.validate(theirs)
    assert [a.text for d in theirs.documents for p in d.passages for a in p.annotations] == [
        mention.text for document in ours for mention in document.mentions
    ]
    assert package.loads("".join(write([]))).documents == []


def test_text_can_not_break_out_of_a_pubtator_record():
    (document,), problems = parse(pubtator.format_document(Document("1|t|2", "A\n3|t|B", "C\tD")))
    assert (document, problems) == (Document("1_t_2", "A 3|t|B", "C D"), [])
