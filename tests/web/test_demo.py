from cid_model.formats import Problem, read
from cid_model.knowledge.mesh import shipped_mesh
from curator.exports.snapshots import stream_export
from curator.review.decisions import decide
from curator.web import demo
from tests.pipeline import finished
from tests.word_model import document


def test_the_articles_are_clean_have_no_pmids_and_use_real_concepts():
    with demo.ARTICLES.open("rb") as stream:
        articles = list(read(stream))
    assert len(articles) == 10
    assert not any(isinstance(article, Problem) or article.pmid for article in articles)
    mentioned = {concept for article in articles for mention in article.mentions for concept in mention.ids}
    assert all(concept in shipped_mesh() for concept in mentioned)
    assert {concept for row in demo.PAPERS for concept in row[:2]} <= mentioned


def test_its_knowledge_serves_no_other_collection(lead, add_articles):
    invented = finished(demo.create_demo(lead)).collection
    assert invented.candidates.get(chemical_id="D002945", disease_id="D007674").prediction.papers
    [article] = add_articles(document(1))
    candidate = article.candidates.get(predicted=True)
    assert (candidate.prediction.papers, candidate.ctd_status) == ({}, "")


def test_its_export_works_and_says_that_it_is_invented(lead, word_model):
    invented = finished(demo.create_demo(lead)).collection
    decide(lead, invented.candidates.get(chemical_id="D006220", disease_id="D002375"), "accept")
    *header, row = b"".join(stream_export(invented, "ctd-tsv")).decode().splitlines()
    assert "invented" in "".join(header).lower()
    assert row.startswith("Haloperidol\tD006220")
