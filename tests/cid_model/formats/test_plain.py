import pytest

from cid_model.documents import Document
from cid_model.formats import PmidList, Record, Refused, limits
from cid_model.formats.plain import parse_pmids, pasted
from tests.reading import parse

TITLE, ABSTRACT = "Lead in mice", "We saw anemia in most of the mice. None had colic."


@pytest.mark.parametrize(
    "text",
    [
        f"{TITLE}\n{ABSTRACT}",
        f"\n{TITLE}\n\nAbstract\n{ABSTRACT.replace('. ', chr(46) + chr(10))}\n",
        f"Title: {TITLE}\nAbstract: {ABSTRACT}",
    ],
)
def test_a_title_and_abstract_in_plain_text(text):
    documents, (note,) = parse(text)
    assert (documents, note.level) == ([Document("", TITLE, ABSTRACT)], "note")


def test_several_articles_are_told_from_the_sections_of_one():
    articles = [Document("", f"{metal} poisoning in mice", ABSTRACT) for metal in ("Lead", "Zinc")]
    documents, notes = parse("\n\n".join(f"{article.title}\n{article.abstract}" for article in articles))
    assert (documents, [note.line for note in notes]) == (articles, [1, 4])
    (document,), _ = parse(f"{articles[0].title}\n{ABSTRACT}\n\nMaterials and methods\n{ABSTRACT}")
    assert document.abstract == f"{ABSTRACT} Materials and methods {ABSTRACT}"


def test_one_paragraph_is_an_abstract_and_a_pmid_line_names_it():
    paragraph = " ".join([ABSTRACT] * 3)
    assert parse(f"{paragraph}\nPMID: 7\n")[0] == [Document("7", "", paragraph)]


def test_pasted_fields_are_cleaned_and_limited():
    article = Document("7", TITLE, "A b c", doi="10.1000/a")
    assert list(pasted(f" {TITLE} ", "A\r\nb\0c", "PMID 7", doi="https://doi.org/10.1000/a")) == [
        Record(None, article)
    ]
    for abstract, cause in (("", "no title and no abstract"), ("a" * 100_001, "100,000 characters")):
        (problem,) = pasted("", abstract)
        assert cause in problem.message


@pytest.mark.parametrize(
    "text",
    [
        "31\n900000002\n31\n",
        "31, 900000002;31",
        "PMID\n31.0\n900000002.0",
        "PMID: 31 PMID:900000002.",
        "1. 31\n2. 900000002",
        "31[pmid] OR 900000002[pmid]",
        '["31", "900000002"]',
        "https://pubmed.ncbi.nlm.nih.gov/31/?from=x\nhttp://www.ncbi.nlm.nih.gov/pubmed/900000002",
    ],
)
def test_lists_of_pmids(text):
    assert parse_pmids(text) == ([31, 900000002], [])
    with pytest.raises(PmidList, match="2 PMIDs") as listed:
        parse(text)
    assert listed.value.pmids == [31, 900000002]


@pytest.mark.parametrize(
    "item", ["PMC123", "10.1000/a1", "0", "1234567890", "12,345,678", "1.2E+07", "12-15"]
)
def test_what_is_no_pmid_is_reported(item):
    pmids, (problem,) = parse_pmids(f"5\n{item}\n6")
    assert (pmids, problem.line) == ([5, 6], 2)
    assert item in problem.message


def test_pubmeds_text_export_is_a_list_to_fetch():
    with pytest.raises(PmidList) as listed:
        parse(
            "".join(
                f"{n}. J Made Up. 2020.\n\n{TITLE}\n\n{ABSTRACT}\n\nPMID: 9{n} [Indexed]\n\n" for n in (1, 2)
            )
        )
    assert listed.value.pmids == [91, 92]


def test_too_long_a_list_is_refused():
    with pytest.raises(Refused, match="100,000 PMIDs"):
        parse_pmids(" ".join(map(str, range(1, limits.MAX_PMIDS + 2))))
