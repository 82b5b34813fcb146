import pytest

from cid_model.documents import Relation, RelationType
from cid_model.formats import Refused, pubtator
from tests.reading import case, parse, places, stream

TEXT = "1|t|Cisplatin in mice.\n1|a|We saw kidney injury.\n"
RECORD = TEXT + "1\t0\t9\tCisplatin\tChemical\tD002945\n1\t26\t39\tkidney injury\tDisease\tD007674\n"


@pytest.mark.parametrize(
    ("given", "ids"),
    [
        ("MESH:D007674", ("D007674",)),
        (" D007674 ", ("D007674",)),
        ("mesh:d007674", ("D007674",)),
        ("D007674+OMIM:104300 ", ("D007674", "OMIM:104300")),
        ("MESH:D007674,MESH:C000596361,-", ("D007674", "C000596361")),
        ("D007674|-1|D007674", ("D007674",)),
        ("CHEBI:27899", ("CHEBI:27899",)),
        ("-", ()),
        ("None", ()),
    ],
)
def test_ids_in_every_dialect(given, ids):
    (document,), _ = parse(f"{TEXT}1\t26\t39\tkidney injury\tSpecificDisease\t{given}\n")
    assert (document.mentions[0].type, document.mentions[0].ids) == ("Disease", ids)


@pytest.mark.parametrize(
    ("line", "relations"),
    [
        ("CID\tD007674\tD002945", [Relation("D002945", "D007674")]),
        ("CID\tD002945\tD007674\t0,5", [Relation("D002945", "D007674", score=0.5)]),
        ("CID\tD002945\tD007674\tnan", [Relation("D002945", "D007674")]),
        ("CID\tD002945\tD007674|D008107", [Relation("D002945", "D007674"), Relation("D002945", "D008107")]),
        (
            "Association\tMESH:D007674\tMESH:D002945",
            [Relation("D002945", "D007674", RelationType.ASSOCIATION)],
        ),
        (
            "Negative_Correlation\tD002945\tD012640",
            [Relation("D002945", "D012640", RelationType.THERAPEUTIC)],
        ),
        ("Positive_Correlation\tD002945\t1956", []),
        ("Positive_Correlation\tD002945\tD002945", []),
        ("Cotreatment\tD002945\tD007674", []),
        ("CID\tD002945\t-1", []),
    ],
)
def test_relation_lines(line, relations):
    (document,), problems = parse(f"{RECORD}1\t{line}\n")
    assert list(document.relations) == relations
    assert [problem.line for problem in problems] == ([] if relations else [5])


def test_a_missing_blank_line_gives_no_relation_to_the_next_article():
    assert parse(case(6).replace(b"\n\n", b"\n"))[0] == parse(case(6))[0]


@pytest.mark.parametrize(
    "line",
    [
        "1\tten\t20\twords\tDisease\tD007674",
        "1\t-5\t9\tCisplatin\tChemical\tD002945",
        "1\t0\t9\tCisplatin",
        "1\tCID\tD002945",
        "1\t0\t9\tCisplatin\tChemical\t" + "D" * 65,
        "stray words",
    ],
)
def test_a_bad_line_costs_only_itself(line):
    documents, (problem,) = parse(f"{RECORD}{line}\n1\tCID\tD002945\tD007674\n")
    assert documents == parse(f"{RECORD}1\tCID\tD002945\tD007674\n")[0]
    assert (problem.line, problem.level) == (5, "warning")


def test_another_articles_line_is_reported_under_its_own_id():
    (document,), problems = parse(f"{RECORD}2\tCID\tD002945\tD007674\n")
    assert (document.relations, places(problems)) == ((), [(5, "2", "warning")])


def test_records_without_a_title_line_or_any_text():
    documents, problems = parse(f"2|a|Only an abstract.\n\n3|t|\n3|a|\n\n{RECORD}")
    assert [document.id for document in documents] == ["2", "1"]
    assert places(problems) == [(1, "2", "warning"), (3, "3", "error")]


def test_a_wrapped_abstract_is_joined():
    documents, problems = parse(RECORD.replace("We saw ", "We saw\n"))
    assert (documents, places(problems)) == (parse(RECORD)[0], [(3, "1", "warning")])


def test_further_passages_are_reported():
    documents, problems = parse(RECORD.replace("injury.\n", "injury.\n1|p|The methods.\n"))
    assert (documents, places(problems)) == (parse(RECORD)[0], [(3, "1", "note")])


def test_separators_within_the_text_lose_nothing():
    (document,), problems = parse("1|t|A|t|B\tC\n1|a|D\u2028E\x85F\x0cG\0H\u00a0I\n1\t8\t9\tD\tChemical\t-\n")
    assert (document.text, len(document.mentions), problems) == ("A|t|B C D\u2028E\x85F G H\u00a0I", 1, [])


def test_tabs_that_became_spaces():
    assert parse(case(20).replace(b"\t", b"    ")) == parse(case(20))


def test_a_file_saved_by_a_spreadsheet():
    saved = '"1|t|Lead, ""again""."\t\t\t\t\t\n1|a|None.\t\t\t\t\t\n'
    saved += '1\t0\t5\t"Lead,"\tChemical\tD007854\n\t\t\t\t\t\n'
    assert parse(saved) == parse('1|t|Lead, "again".\n1|a|None.\n1\t0\t5\tLead,\tChemical\tD007854\n')


def test_relation_lines_alone_are_read_for_scoring():
    lines = f"7\tCID\tMESH:D002945\tD007674\t0.25\n{RECORD}1\tBind\t5\t6\n1\tCID\tD002945\t-1\n"
    assert list(pubtator.read_relations(stream(lines))) == [
        ("7", Relation("D002945", "D007674", score=0.25)),
        ("1", Relation("D002945", "-1")),
    ]
    with pytest.raises(Refused, match="line 2"):
        list(pubtator.read_relations(stream("\n7\tCID\tD002945\n")))
