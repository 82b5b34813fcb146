"""The invented inputs in tests/cases, each of which stands for a kind of fault. CTD's are with its reader."""

import pytest

from cid_model.documents import CHEMICAL, DISEASE, Relation, RelationType
from cid_model.formats import Refused, read_records, without_repeats
from tests.reading import case, parse, places, spans, split, stream

CISPLATIN_KIDNEY = Relation("D002945", "D007674")


def test_an_offset_that_is_off_by_one_is_repaired():
    (clean, repaired), problems = parse(case(1))
    assert spans(clean) == [(0, 9, "Cisplatin"), (26, 39, "kidney injury")]
    assert spans(repaired) == [(0, 11, "Haloperidol"), (28, 37, "catalepsy")]
    assert len(clean.relations) == len(repaired.relations) == 1
    assert places(problems) == [(10, "900000012", "warning")]


def test_a_transliterated_mention_stays_in_place():
    (document,), problems = parse(case(2))
    assert spans(document) == [(26, 36, "a-amanitin"), (41, 53, "liver damage")]
    assert [problem.level for problem in problems] == ["note"]


def test_byte_offsets_are_converted():
    (document,), problems = parse(case(3))
    assert spans(document) == [(0, 9, "Cisplatin"), (36, 49, "kidney injury")]
    assert document.relations == (CISPLATIN_KIDNEY,)
    assert ["UTF-8 bytes" in problem.message for problem in problems] == [True]


def test_a_mention_without_an_id_is_unlinked_and_no_relation():
    (document,), problems = parse(case(5))
    assert [mention.ids for mention in document.mentions] == [("D002945",), (), ("D007674",), ()]
    assert (document.relations, problems) == ((), [])


def test_biored_types_and_relations():
    (first, second), (problem,) = parse(case(6))
    assert [mention.type for mention in first.mentions] == [CHEMICAL, DISEASE, DISEASE, "SequenceVariant"]
    assert first.mentions[3].ids == ("c|SUB|A|10|G",)
    assert first.relations == (
        Relation("D006220", "D002375"),
        Relation("D006220", "D011618", RelationType.THERAPEUTIC),
    )
    assert second.relations == (Relation("D008012", "D012640", score=0.83),)
    assert (problem.line, problem.document_id) == (9, "900000061")
    assert "out of scope: 1 relation" in problem.message


def test_extra_columns_and_a_composite_mention():
    (document,), problems = parse(case(7))
    assert [(mention.ids, mention.parts) for mention in document.mentions] == [
        (("D002945",), ()),
        ((), ()),
        (("D007674", "D008107"), ("kidney injury", "liver injury")),
        (("c|SUB|A|10|G",), ()),
    ]
    assert (len(document.relations), problems) == (2, [])


def test_an_empty_title_or_abstract():
    (title_only, untitled, bare), problems = parse(case(10))
    assert (title_only.abstract, len(title_only.relations)) == ("", 1)
    assert (untitled.title, spans(untitled)[0]) == ("", (1, 12, "Haloperidol"))
    assert (bare.title, bare.abstract, bare.mentions) == ("A note on methods.", "", ())
    assert problems == []


def test_a_duplicate_and_a_conflict():
    (document,), (duplicate, conflict) = split(without_repeats(read_records(stream(case(11)))))
    assert document.relations == (CISPLATIN_KIDNEY,)
    assert places([duplicate, conflict]) == [(7, "900000111", "note"), (13, "900000111", "error")]
    assert "identical duplicate" in duplicate.message
    assert "other text" in conflict.message


def test_pubtator3_relations_come_from_roles():
    (document,), problems = parse(case(12))
    assert [bool(mention.ids) for mention in document.mentions] == [True, True, True, False, False]
    assert document.relations == (
        Relation("D006220", "D002375", RelationType.CID, 0.97),
        Relation("D006220", "D011618", RelationType.THERAPEUTIC, 0.99),
    )
    assert problems == []


def test_a_full_text_gives_its_pmid_title_and_abstract():
    (document,), (problem,) = parse(case(13))
    assert (document.id, document.text) == ("900000130", "Cisplatin in mice. We saw kidney injury.")
    assert [mention.text for mention in document.mentions] == ["Cisplatin", "kidney injury"]
    assert "1 passage ('ref')" in problem.message


def test_astral_characters_markup_and_overlap():
    (document,), problems = parse(case(14))
    assert spans(document)[1:] == [(69, 88, "acute kidney injury"), (75, 88, "kidney injury")]
    assert "< 0.05 & <b>n</b>" in document.abstract
    assert problems == []


def test_inline_markup_and_labelled_sections():
    (document,), problems = parse(case(15))
    assert (document.id, document.title) == ("900000150", "Cisplatin in vivo and Ca2+.")
    assert document.abstract == "METHODS: We dosed Mus musculus daily. RESULTS: We saw kidney injury."
    assert problems == []


@pytest.mark.parametrize(("number", "cause"), [(16, "web page"), (17, "CTD file")])
def test_files_without_articles_are_refused(number, cause):
    with pytest.raises(Refused, match=cause):
        parse(case(number))


def test_a_mention_beyond_the_text_is_reported_and_its_relation_kept():
    (document,), (problem,) = parse(case(18))
    assert (spans(document), document.relations) == ([(0, 9, "Cisplatin")], (CISPLATIN_KIDNEY,))
    assert problem.line == 4
    assert "400-413 is outside the text" in problem.message


def test_prefixed_and_bare_ids_are_the_same():
    (bare, prefixed), problems = parse(case(20))
    assert bare.relations[0] == prefixed.relations[0] == CISPLATIN_KIDNEY
    assert problems == []


def test_a_trailing_space_is_the_separator_or_the_titles():
    (separator, own), problems = parse(case(21))
    assert (separator.title, spans(separator)[1]) == ("Cisplatin in mice.", (26, 39, "kidney injury"))
    assert (own.title, spans(own)[1]) == ("Cisplatin in mice. ", (27, 40, "kidney injury"))
    assert problems == []
