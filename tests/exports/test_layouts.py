import csv
import io
from dataclasses import replace
from pathlib import Path

import pytest
from django.core.exceptions import ValidationError

from cid_model.documents import Document, Mention, Relation, RelationType
from cid_model.formats import read, read_documents
from curator.accounts.members import create_collection
from curator.exports import selection
from curator.exports.held import held_back
from curator.exports.layouts import LAYOUTS
from curator.exports.snapshots import stream_export
from curator.extraction.editing import remove_mention, set_pmid
from curator.review.decisions import decide
from curator.review.edits import editing
from tests.team import ctd_rows, exported, pair
from tests.word_model import CISPLATIN, KIDNEY, SEIZURES, document

MARKER = "marker/mechanism"
CASES = Path(__file__).parents[1] / "cases"


def held(collection):
    return {cause.code: cause.count for cause in held_back(collection)}


def evidence(collection, delimiter="\t"):
    content = exported(collection, "evidence-csv" if delimiter == "," else "evidence-tsv")
    return list(csv.DictReader(io.StringIO(content.decode("utf-8-sig")), delimiter=delimiter))


def test_two_unfinished_papers_make_one_row(lead, collection, add_articles, load_ctd):
    load_ctd((CISPLATIN, SEIZURES, "therapeutic", "7"))
    first, second = add_articles(*read_documents(CASES / "20-accept-then-export.pubtator"))
    assert ctd_rows(exported(collection)) == []  # The file's own relations are not decisions.
    decide(lead, pair(first), "accept")
    decide(lead, pair(second), "accept")
    decide(lead, pair(first, disease=SEIZURES), "reject")

    lines = exported(collection).decode().splitlines()

    assert lines[27].startswith("# ChemicalName\tChemicalID")
    assert lines[29:] == [
        "cisplatin\tD002945\t50-00-0\tKidney Diseases\tMESH:D007674\tmarker/mechanism"
        "\t\t\t\t900000201|900000202"
    ]
    assert "INVENTED" not in lines[0]


@pytest.mark.parametrize("layout", ["ctd-tsv", "ctd-csv"])
def test_one_row_an_evidence_type_by_todays_ids(lead, collection, add_articles, layout, monkeypatch):
    monkeypatch.setattr(selection, "BATCH", 2)
    articles = add_articles(
        document(10), document(9), document(8), document(7, "Carvedilol causes seizures.")
    )
    for article, verdict in zip(articles, ["accept", "accept", "therapeutic"], strict=False):
        decide(lead, pair(article), verdict)
    decide(lead, pair(articles[3], "C043211", SEIZURES), "accept")

    assert ctd_rows(exported(collection, layout)) == [
        ("D000077261", SEIZURES, MARKER, (7,)),
        (CISPLATIN, KIDNEY, MARKER, (10, 9)),
        (CISPLATIN, KIDNEY, "therapeutic", (8,)),
    ]


def test_what_is_held_back_is_counted_by_cause(lead, curator1, collection, add_articles):
    mentions = (Mention(0, 3, "Zor", "Chemical", ("CHEBI:1",)), Mention(4, 8, "fits", "Disease", (SEIZURES,)))
    disputed, unsure, edited, draft, foreign = add_articles(
        document(1), document(2), document(3), document("draft"), Document("5", "Zor fits", "", mentions)
    )
    for article in (disputed, edited, draft):
        decide(lead, pair(article), "accept")
    decide(curator1, pair(disputed), "reject")
    decide(lead, pair(unsure), "unsure")
    decide(lead, pair(foreign, "CHEBI:1", SEIZURES), "accept")
    with editing(lead, edited):
        remove_mention(edited, lead, 1)

    assert held(collection) == {"disputed": 1, "unsure": 1, "held": 1, "no_pmid": 1, "foreign_id": 1}
    assert ctd_rows(exported(collection)) == []
    assert [(row["PMID"], row["ArticleID"]) for row in evidence(collection)] == [("", "draft"), ("5", "5")]

    with editing(lead, draft):
        set_pmid(draft, lead, 4)
    assert ctd_rows(exported(collection)) == [(CISPLATIN, KIDNEY, MARKER, (4,))]
    assert "no_pmid" not in held(collection)


@pytest.mark.parametrize("delimiter", "\t,")
def test_the_evidence_file_keeps_formulas_as_text(lead, curator1, collection, add_articles, delimiter):
    title = '=HYPERLINK("x"), β cisplatin causes kidney injury.'
    [article] = add_articles(document(1, title))
    decide(curator1, pair(article), "accept", note="@SUM(A1)\n\tsecond line")
    decision = decide(lead, pair(article), "accept")

    assert evidence(collection, delimiter) == [
        {
            "PMID": "1",
            "ArticleID": "1",
            "DOI": "",
            "ChemicalName": "Cisplatin",
            "ChemicalID": CISPLATIN,
            "DiseaseName": "Kidney Diseases",
            "DiseaseID": f"MESH:{KIDNEY}",
            "DirectEvidence": MARKER,
            "Sentence": f"'{title}",
            "Curator": "curator1|lead",
            "DecidedAt": decision.judged_at.isoformat(timespec="seconds"),
            "Model": "words",
            "Score": "0.7000",
            "Note": "'@SUM(A1) second line",
        }
    ]


def test_a_collections_name_breaks_neither_the_header_nor_the_file_name(lead):
    collection = create_collection(lead, 'a",=1+1;=2\t=3\r\nX: ../é')
    response = stream_export(collection, "ctd-csv")
    lines = b"".join(response.streaming_content).decode().splitlines()
    assert (len(lines), lines[1]) == (29, "# Collection: a' =1+1 =2 =3 X: ../é")
    assert response["Content-Disposition"].startswith('attachment; filename="a112-3-x-e-')


def test_the_demo_exports_without_pmids_and_says_that_it_is_invented(lead, add_articles):
    demo = create_collection(lead, "Demo", is_demo=True)
    [article] = add_articles(document("DEMO-1"), into=demo)
    decide(lead, pair(article), "accept")
    assert ctd_rows(exported(demo)) == [(CISPLATIN, KIDNEY, MARKER, ())]
    assert all(exported(demo, layout).startswith(b"# INVENTED") for layout in ("ctd-tsv", "evidence-tsv"))
    assert held(demo) == {}


@pytest.mark.parametrize("layout", ["pubtator", "bioc-xml", "bioc-json"])
def test_articles_read_back_with_the_accepted_relations(lead, collection, add_articles, layout):
    claimed = (Relation(CISPLATIN, SEIZURES),)
    given = [document(1, relations=claimed), document(2), document(3, "Cisplatin & <b>𝛽</b> kidney injury.")]
    first, _, third = add_articles(*given)
    decide(lead, pair(first), "accept")
    decide(lead, pair(third), "therapeutic")
    decide(lead, pair(third, disease=SEIZURES), "reject")

    assert list(read(io.BytesIO(exported(collection, layout)))) == [
        replace(given[0], relations=(Relation(CISPLATIN, KIDNEY),)),
        given[1],
        replace(given[2], relations=(Relation(CISPLATIN, KIDNEY, RelationType.THERAPEUTIC),)),
    ]


def test_training_data_labels_only_the_settled_pairs(lead, collection, add_articles):
    first, second, third = add_articles(*map(document, (1, 2, 3)))
    decide(lead, pair(first), "accept")
    decide(lead, pair(first, disease=SEIZURES), "reject")
    decide(lead, pair(second), "unsure")
    decide(lead, pair(third), "therapeutic")

    documents = read(io.BytesIO(exported(collection, "training-pubtator")))

    assert {d.id: [(r.disease, r.type, r.score) for r in d.relations] for d in documents} == {
        "1": [(KIDNEY, "CID", 1), (SEIZURES, "CID", 0)],
        "3": [(KIDNEY, "therapeutic", 1)],
    }


@pytest.mark.parametrize("layout", LAYOUTS)
def test_no_layout_asks_a_query_an_article(
    lead, collection, add_articles, django_assert_max_num_queries, layout
):
    for article in add_articles(*map(document, range(1, 16))):
        decide(lead, pair(article), "accept")
    with django_assert_max_num_queries(10):
        exported(collection, layout)


def test_an_unknown_layout_is_refused_with_the_known_ones(collection):
    with pytest.raises(ValidationError, match="ctd-tsv"):
        exported(collection, "xlsx")
