import json

import pytest

from cid_model.documents import Relation, RelationType
from cid_model.formats import Refused
from tests.fake_services import FakeServices
from tests.reading import case, parse, places, spans


def document(number=1, **changes):
    return json.loads(case(12))["PubTator3"][0] | {"pmid": number} | changes


def xml(*bodies, prolog=""):
    return prolog + "<collection>\n" + "\n".join(bodies) + "\n</collection>"


def xml_document(number, title="Lead and anemia.", inner="", outer=""):
    passage = f'<infon key="type">title</infon><offset>0</offset><text>{title}</text>{inner}'
    return f"<document><id>{number}</id><passage>{passage}</passage>{outer}</document>"


def annotation(id, kind, concept, words, *locations):
    at = "".join(f'<location offset="{offset}" length="{length}"/>' for offset, length in locations)
    infons = f'<infon key="type">{kind}</infon><infon key="identifier">{concept}</infon>'
    return f'<annotation id="{id}">{infons}{at}<text>{words}</text></annotation>'


LEAD_AND_ANEMIA = annotation("a", "Chemical", "MESH:D007854", "Lead", (0, 4))
LEAD_AND_ANEMIA += annotation("b", "Disease", "MESH:D000740", "anemia", (9, 6))


@pytest.mark.parametrize(
    "wrap",
    [
        lambda documents: json.dumps({"source": "x", "documents": documents, "key": "y"}, indent=2),
        lambda documents: json.dumps(documents),
        lambda documents: json.dumps([{"documents": documents}]),
        lambda documents: "\n".join(map(json.dumps, documents)),
        lambda documents: "".join(json.dumps({"PubTator3": [one]}, indent=1) for one in documents),
    ],
)
def test_every_json_container_gives_the_same_across_many_buffers(wrap):
    documents = [document(number) for number in range(1, 401)]
    found, problems = parse(wrap(documents))
    assert ([one.pmid for one in found], problems) == (list(range(1, 401)), [])
    assert found[-1].mentions == parse(case(12))[0][0].mentions


@pytest.mark.parametrize("cut", [40, -1, -2])
def test_a_broken_line_of_json_costs_only_itself(cut):
    lines = [json.dumps(document(number)) for number in (1, 2, 3)]
    lines[1] = lines[1][:cut]
    documents, problems = parse("\n".join(lines))
    assert ([one.id for one in documents], places(problems)) == (["1", "3"], [(2, "", "error")])


def test_json_that_is_cut_short_is_refused_with_its_line():
    with pytest.raises(Refused, match="cut short on line 39"):
        parse(b"\n".join(case(12).split(b"\n")[:39]))


def test_a_document_of_the_wrong_shape_costs_only_itself():
    documents, problems = parse(json.dumps([document(1, passages=[3]), {"id": 2}, document(3)]))
    assert [one.id for one in documents] == ["3"]
    assert places(problems) == [(1, "1", "error"), (1, "", "error")]


def test_a_pmc_number_never_passes_for_a_pmid():
    full_text = json.loads(case(13))["PubTator3"][0] | {"pmid": None}
    assert parse(json.dumps(full_text))[0][0].id == "900000130"
    del full_text["passages"][0]["infons"]["article-id_pmid"]
    assert parse(json.dumps(full_text))[0][0].id == "PMC99000013"


def test_a_relation_about_the_rest_of_a_full_text_is_left_out():
    full_text = json.loads(case(13))["PubTator3"][0]
    pairs = [("D002945", "D007674"), ("D008012", "D012640")]
    full_text["relations"] = [{"infons": {"type": "CID", "entity1": a, "entity2": b}} for a, b in pairs]
    (found,), problems = parse(json.dumps(full_text))
    assert found.relations == (Relation("D002945", "D007674"),)
    assert "with the full text: 1 relation" in problems[-1].message


def test_passages_of_sentences_without_types():
    mention = {"infons": {"type": "Disease"}, "text": "colic", "locations": [{"offset": 27, "length": 5}]}
    sentences = [{"offset": 10, "text": "It hurt."}, {"offset": 20, "text": "We saw colic."}]
    passages = [{"offset": 0, "text": "Lead."}, {"offset": 10, "sentences": sentences}]
    (found,), problems = parse(json.dumps({"id": "a", "passages": passages, "annotations": [mention]}))
    assert (found.title, found.abstract) == ("Lead.", "It hurt. We saw colic.")
    assert (spans(found), problems) == ([(22, 27, "colic")], [])


@pytest.mark.parametrize(
    "ends",
    [
        '<node refid="b" role=""/><node refid="a" role=""/>',
        '<infon key="entity1">D000740</infon><infon key="entity2">D007854</infon>',
        '<infon key="role1">Chemical|MESH:D007854</infon><infon key="role2">Disease|MESH:D000740</infon>'
        '<node refid="0" role="0,1"/>',
    ],
)
def test_the_ends_of_a_relation_in_xml(ends):
    relation = f'<relation><infon key="type">Negative_Correlation</infon>{ends}</relation>'
    (found,), problems = parse(xml(xml_document(1, inner=LEAD_AND_ANEMIA, outer=relation)))
    assert (found.relations, problems) == ((Relation("D007854", "D000740", RelationType.THERAPEUTIC),), [])


@pytest.mark.parametrize("shift", [0, 1], ids=["characters", "bytes"])
def test_a_discontinuous_mention_covers_its_pieces(shift):
    inner = annotation("a", "Disease", "D007674", "renal injury", (2 + shift, 5), (18 + shift, 6))
    (found,), _ = parse(xml(xml_document(1, "µ renal and liver injury.", inner)))
    assert (spans(found), found.mentions[0].parts) == ([(2, 24, "renal and liver injury")], ("renal injury",))


def test_inline_tags_comments_and_cdata_do_not_cut_the_text():
    title = "Lead <i>in vivo</i><!-- </document> --> <![CDATA[<document> & more]]>."
    documents, problems = parse(xml(xml_document(1, title), f"<!-- {xml_document(2)} -->"))
    assert ([one.title for one in documents], problems) == (["Lead in vivo <document> & more."], [])


@pytest.mark.parametrize(
    "bad", [xml_document(2, "A & B"), xml_document(2, "p < 0.05"), xml_document(2).replace("</document>", "")]
)
def test_a_malformed_xml_record_costs_only_itself(bad):
    documents, (problem,) = parse(xml(xml_document(1), bad, xml_document(3)))
    assert [one.id for one in documents] == ["1", "3"]
    assert (problem.document_id, problem.level) == ("2", "error")
    assert problem.line in (3, 4)


@pytest.mark.parametrize("end", ["", "<!-- never closed </collection>"])
def test_xml_that_is_cut_short_between_records_says_so(end):
    documents, problems = parse(xml(xml_document(1)).removesuffix("</collection>") + end)
    assert len(documents) == 1
    assert ["cut short" in problem.message for problem in problems] == [True]


def test_xml_records_keep_their_lines_across_many_buffers():
    bodies = [xml_document(number, "Lead and anemia." + " x" * (number % 97)) for number in range(1, 5001)]
    documents, problems = parse(xml(*bodies, xml_document(5001, "&")))
    assert [one.pmid for one in documents] == list(range(1, 5001))
    assert places(problems) == [(5002, "5001", "error")]


def test_entities_are_refused_and_nothing_is_fetched(tmp_path):
    secret = tmp_path / "secret.txt"
    secret.write_text("private")
    with FakeServices() as fake:
        for value in ('"ha"', f'SYSTEM "{secret.as_uri()}"', f'SYSTEM "{fake.ctd_url}/entity"'):
            with pytest.raises(Refused, match="declares entities"):
                parse(xml(xml_document(1, "&e;"), prolog=f"<!DOCTYPE collection [<!ENTITY e {value}>]>"))
        fake.ctd_body = b'<!ENTITY e "fetched">'
        prolog = f'<!DOCTYPE collection SYSTEM "{fake.ctd_url}/BioC.dtd">'
        documents, problems = parse(xml(xml_document(1), xml_document(2, "&e;"), prolog=prolog))
        assert ([one.id for one in documents], places(problems)) == (["1"], [(3, "2", "error")])
        assert fake.requests == []
