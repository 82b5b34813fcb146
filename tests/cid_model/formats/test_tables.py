import csv
import io

import pytest

from cid_model.documents import Document
from cid_model.formats import PmidList, Refused
from cid_model.formats.tables import defused
from tests.reading import parse, places

ROWS = [
    ["PMID", "Title", "Abstract", "Journal", "Year", "DOI"],
    ["900000001", "Lead, again", 'We saw "odd"; signs\nof anemia.', "J Made Up", "2020", "doi:10.1000/a1"],
    ["900000002", "A note", "NA", "", "", ""],
]
ARTICLES = [
    Document(
        "900000001", "Lead, again", 'We saw "odd"; signs of anemia.', (), (), "J Made Up", 2020, "10.1000/a1"
    ),
    Document("900000002", "A note", ""),
]


def table(rows, **options):
    text = io.StringIO()
    csv.writer(text, **options).writerows(rows)
    return text.getvalue()


@pytest.mark.parametrize(
    "text",
    [
        table(ROWS),
        table(ROWS, delimiter="\t"),
        table(ROWS, delimiter=";", quoting=csv.QUOTE_ALL),
        "sep=;\n" + table(ROWS, delimiter=";"),
        table([["My search, 2020"], [], *ROWS, [""] * 6]),
        table([["", *reversed(row), ""] for row in ROWS]),
        table([[" pubmed_id", "Article Title", "ABSTRACT ", "Source title", "year", "doi"], *ROWS[1:]]),
        table([*ROWS[:2], ROWS[0], ROWS[2]]),
    ],
)
def test_tables_as_people_save_them(text):
    assert parse(text) == (ARTICLES, [])


@pytest.mark.parametrize(
    ("cell", "id", "levels"),
    [
        ("12345678.0", "12345678", []),
        ("12,345,678", "12345678", []),
        ("PMID: 12345678", "12345678", []),
        ("1.2345678E+07", "12345678", []),
        ("1.23E+07", "", ["warning"]),
        ("PMC12345", "PMC12345", ["note"]),
        ("", "", []),
    ],
)
def test_pmids_as_spreadsheets_write_them(cell, id, levels):
    (document,), problems = parse(table([ROWS[0][:3], [cell, "Lead", "Anemia."]]))
    assert (document.id, [problem.level for problem in problems]) == (id, levels)


def test_a_row_number_is_not_taken_for_a_pmid():
    (document,), (problem,) = parse("id,title,abstract\n7,Lead,Anemia.\n")
    assert (document.id, document.pmid) == ("id-7", None)
    assert "name its column PMID" in problem.message


def test_quotes_in_an_unquoted_tsv_are_text():
    rows = ['1\t"Safe" lead\t"It is not', '2\tLead\tso-called safe"']
    documents, problems = parse("pmid\ttitle\tabstract\n" + "\n".join(rows))
    assert ([f"{d.id}\t{d.title}\t{d.abstract}" for d in documents], problems) == (rows, [])


@pytest.mark.parametrize("row", ['2,"Lead,Anemia.', "2,Lead, again,Anemia.", "2,,"])
def test_a_bad_row_costs_only_itself(row):
    documents, (problem,) = parse(f'pmid,title,abstract\n1,A,"B\nC"\n{row}\n3,"D",E\n4,F,G\n')
    assert ([document.id for document in documents], problem.line, problem.level) == (
        ["1", "3", "4"],
        4,
        "error",
    )


def test_a_table_without_abstracts_is_a_list_to_fetch():
    with pytest.raises(PmidList) as listed:
        parse("PMID,Title,Authors\n5,A,B\nnone,C,D\n7,E,F\n")
    assert (listed.value.pmids, places(listed.value.problems)) == ([5, 7], [(3, "", "error")])


def test_two_columns_of_one_name_are_refused():
    with pytest.raises(Refused, match="two columns named 'abstract'"):
        parse("pmid,abstract,Abstract\n1,A,B\n")


@pytest.mark.parametrize("cell", ["=1+1", "+1", "-1", "@SUM(A1)", " =1", "\tx"])
def test_a_formula_is_defused(cell):
    assert defused(cell) == "'" + cell
    assert defused("a" + cell) == "a" + cell
