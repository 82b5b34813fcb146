import gzip
import io

import pytest
from bioc import biocxml

from cid_model.formats import bioc_writer, pubtator, read_documents
from tests.reading import parse

# Articles, mentions and articles with an abstract.
REAL_FILES = {
    "medline/pubmed_46.ris": (46, 0, 46),
    "medline/pubmed_result2.txt": (4, 0, 4),
    "medline/single.nbib": (1, 0, 1),
    "pubmed_xml/bookdocument.xml": (1, 0, 1),
    "pubmed_xml/efetch_pubmed4.xml": (1, 0, 1),
    "pubmed_xml/pubmed26n1334.xml.gz": (30, 0, 27),
    "pubtator3/22429397_abstract_240916.pubtator": (1, 37, 1),
    "pubtator3/22429397_full_240916.json": (1, 40, 1),
    "pubtator3/export_22663011.json": (1, 40, 1),
    "pubtator3/pubtator_8.json": (1, 25, 1),
    "pubtator3/variant_relation_extraction.pubtator": (3, 82, 3),
    "pubtator_central/1-sample-annotations.txt": (132, 1886, 131),
    "pubtator_central/teamtat_11773052_v0.xml": (1, 23, 1),
}


@pytest.mark.parametrize("name", REAL_FILES)
def test_a_real_file_imports_whole_and_exports_without_loss(corpora, name):
    documents, problems = parse((corpora / "real-files" / name).read_bytes())
    counts = len(documents), sum(len(d.mentions) for d in documents), sum(bool(d.abstract) for d in documents)
    assert counts == REAL_FILES[name]
    assert all(document.title for document in documents)
    assert [problem for problem in problems if problem.level == "error"] == []
    assert parse("".join(bioc_writer.format_xml(documents))) == (documents, [])


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("medline/pubmed_46.ris", ("", "J Gambl Stud", 2023, "10.1007/s10899-022-10185-9")),
        ("medline/pubmed_result2.txt", ("16403221", "BMC Bioinformatics", 2006, "10.1186/1471-2105-7-10")),
        ("pubmed_xml/efetch_pubmed4.xml", ("27797938", "Gut", 2017, "10.1136/gutjnl-2016-312510")),
        ("pubmed_xml/bookdocument.xml", ("32150360", "StatPearls", 2020, "")),
        ("pubtator3/pubtator_8.json", ("24633240", "Nat Biotechnol", 2014, "10.1038/nbt.2858")),
        ("pubtator3/22429397_full_240916.json", ("22429397", "Breast Cancer Res", 2012, "10.1186/bcr3151")),
    ],
)
def test_pmid_journal_year_and_doi(corpora, name, expected):
    first = next(read_documents(corpora / "real-files" / name))
    assert (first.id, first.journal, first.year, first.doi) == expected


@pytest.mark.parametrize(("name", "relations"), [("train", 1038), ("dev", 1012), ("test", 1066)])
def test_cdr_reads_cleanly_and_writes_back(corpora, name, relations):
    documents, problems = parse((corpora / "cdr" / f"{name}.pubtator").read_bytes())
    assert (len(documents), sum(len(d.relations) for d in documents), problems) == (500, relations, [])
    assert parse("".join(map(pubtator.format_document, documents))) == (documents, [])


def test_cdr_is_the_same_in_bioc_and_pubtator_and_for_the_bioc_package(corpora):
    packed = (corpora / "cdr" / "dev.bioc.xml.gz").read_bytes()
    documents, problems = parse(packed)
    assert problems == []
    assert documents == list(read_documents(corpora / "cdr" / "dev.pubtator"))
    theirs = biocxml.load(io.BytesIO(gzip.decompress(packed))).documents
    assert [(d.id, d.text) for d in documents] == [
        (d.id, " ".join(p.text for p in d.passages)) for d in theirs
    ]


@pytest.mark.parametrize(
    ("name", "records"), [("biored", 396), ("chemdisgene", 3189), ("ncbi-disease", 793), ("nlm-chem", 3428)]
)
def test_the_training_corpora_lose_nothing(corpora, name, records):
    documents, problems = parse((corpora / "extra" / f"{name}.pubtator.gz").read_bytes())
    assert len(documents) == records
    assert {problem.level for problem in problems} <= {"note"}
