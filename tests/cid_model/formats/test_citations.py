"""PubMed XML, MEDLINE and RIS."""

import pytest

from cid_model.documents import Document
from tests.reading import case, parse, places

ARTICLE = Document(
    "900000001", "Lead in mice.", "AIM: We saw anemia.", (), (), "J Made Up", 2020, "10.1000/a1"
)

PUBMED_XML = """<PubmedArticleSet xmlns:mml="http://www.w3.org/1998/Math/MathML">
<PubmedArticle><MedlineCitation><PMID>900000001</PMID><Article>
<Journal><JournalIssue><PubDate><MedlineDate>2020 Dec-2021 Jan</MedlineDate></PubDate></JournalIssue>
<Title>J Made Up</Title></Journal><ArticleTitle>Lead in
   <mml:math><mml:mi>mice</mml:mi></mml:math>.</ArticleTitle>
<Abstract><AbstractText Label="AIM">We saw</AbstractText>
<AbstractText Label="UNLABELLED">anemia.</AbstractText>
<CopyrightInformation>Not this.</CopyrightInformation></Abstract></Article>
<CommentsCorrectionsList><CommentsCorrections><PMID>5</PMID></CommentsCorrections></CommentsCorrectionsList>
</MedlineCitation><PubmedData>
<ReferenceList><Reference><ArticleIdList><ArticleId IdType="doi">10.1000/cited</ArticleId></ArticleIdList>
</Reference></ReferenceList><ArticleIdList><ArticleId IdType="doi">10.1000/a1</ArticleId></ArticleIdList>
</PubmedData></PubmedArticle></PubmedArticleSet>
"""
MEDLINE = """
PMID- 900000001
DP  - 2020 Apr
TI  - Lead in
      mice.
LID - S0000 [pii]
LID - 10.1000/a1 [doi]
AB  - AIM: We saw
      anemia.
AD  - Department of
      Mice.
TA  - J Made Up
"""
RIS = """TY  - JOUR
T1  - Lead in mice.
N2  - AIM: We
saw
N2  - anemia.
KW  - Lead
Mice
JF  - J Made Up
Y1  - 2020/04/01
UR  - https://doi.org/10.1000%2Fa1
UR  - https://pubmed.ncbi.nlm.nih.gov/900000001/
ER  -
"""


@pytest.mark.parametrize("text", [PUBMED_XML, MEDLINE, RIS])
def test_an_article_alone_and_from_files_joined_end_to_end(text):
    assert parse(text) == ([ARTICLE], [])
    assert parse(f"\ufeff{text}" * 2) == ([ARTICLE] * 2, [])


@pytest.mark.parametrize("text", [MEDLINE, RIS])
def test_a_word_processors_spaces_and_dashes(text):
    assert parse(text.replace("  - ", "\u00a0\u00a0– ")) == ([ARTICLE], [])


def test_withdrawn_pmids_are_noted():
    withdrawn = b"<DeleteCitation><PMID>1</PMID><PMID>2</PMID></DeleteCitation></PubmedArticleSet>"
    documents, (problem,) = parse(case(15).replace(b"</PubmedArticleSet>", withdrawn))
    assert len(documents) == 1
    assert "2 PMIDs" in problem.message


def test_a_medline_record_that_lost_its_pmid_is_not_merged_into_the_last():
    (first, second), problems = parse(MEDLINE + "\nTI  - Another.\nAB  - More.\n")
    assert (first, second.text, places(problems)) == (ARTICLE, "Another. More.", [(14, "", "warning")])


@pytest.mark.parametrize(
    ("tags", "id"),
    [
        ("AN  - 900000001\nDP  - NLM", "900000001"),
        ("AN  - 900000001\nDB  - PubMed", "900000001"),
        ("AN  - 600000001\nDB  - Embase\nDB  - Medline\nC5  - 900000001", "900000001"),
        ("N1  - PMID: 900000001", "900000001"),
        ("N1  - Comment in PMID: 900000001", ""),
        ("AN  - 900000001", ""),
        ("ID  - 12\nC2  - PMC900001", ""),
    ],
)
def test_a_ris_record_has_a_pmid_only_where_it_is_certain(tags, id):
    (document,), _ = parse(f"TY  - JOUR\nTI  - Lead.\n{tags}\nER  - \n")
    assert document.id == id


def test_text_around_ris_records_and_a_missing_end_are_reported():
    documents, problems = parse("Provider: Made Up\n\n1.\n" + RIS.removesuffix("ER  -\n"))
    assert (documents, places(problems)) == ([ARTICLE], [(1, "", "note"), (4, "", "warning")])
