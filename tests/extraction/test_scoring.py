from cid_model.knowledge.evidence import MARKER, THERAPEUTIC, EvidenceRow
from curator.accounts.members import create_collection
from curator.extraction import scoring
from curator.extraction.models import Prediction
from curator.extraction.scoring import rescore, stale_articles
from curator.knowledge.releases import load_private
from curator.knowledge.team import record_outcome
from tests.pipeline import finished
from tests.word_model import CISPLATIN, KIDNEY, SEIZURES, WordModel, document


def kidney(article):
    return article.candidates.get(disease_id=KIDNEY)


def test_an_articles_own_curation_never_reaches_its_prediction(add_articles, load_ctd):
    load_ctd((CISPLATIN, KIDNEY, MARKER, "1"), (CISPLATIN, SEIZURES, "", "3"))
    own, other = add_articles(document(1), document(2))
    assert (kidney(own).score, kidney(own).prediction.papers, kidney(own).ctd_status) == (0.7, {}, "own")
    assert (kidney(other).score, kidney(other).prediction.papers) == (0.8, {MARKER: 1})
    inferred = other.candidates.get(disease_id=SEIZURES)
    assert (inferred.score, inferred.ctd_status, other.expected_new) == (0.2, "new", 0.2)


def test_a_new_release_updates_badges_at_once_and_scores_on_request(collection, lead, add_articles, load_ctd):
    [article] = add_articles(document(1))
    first = kidney(article).prediction
    article.candidates.update(outcome="accepted")
    assert (kidney(article).ctd_status, stale_articles(collection)) == ("", 0)
    load_ctd((CISPLATIN, KIDNEY, MARKER, "5|6"))
    article.refresh_from_db()
    assert (kidney(article).ctd_status, kidney(article).score, article.new_count) == ("other", 0.7, 0)
    assert stale_articles(collection) == 1
    assert finished(rescore(collection, lead)).done == 1
    assert (kidney(article).score, kidney(article).outcome, stale_articles(collection)) == (
        0.8,
        "accepted",
        0,
    )
    assert kidney(article).prediction.release.name == "ctd.tsv"
    assert Prediction.objects.get(pk=first.pk).score == 0.7


def test_the_teams_relations_serve_its_other_articles_only(collection, lead, add_articles, load_ctd):
    load_ctd((CISPLATIN, KIDNEY, THERAPEUTIC, "9"))
    source, other = add_articles(document(""), document(2))
    record_outcome(collection.pk, source.paper, CISPLATIN, KIDNEY, MARKER)
    [elsewhere] = add_articles(document(3), into=create_collection(lead, "Other"))
    finished(rescore(collection, lead))
    assert [kidney(article).score for article in (source, other, elsewhere)] == [0.7, 0.8, 0.7]
    prediction = kidney(other).prediction
    assert (prediction.papers, prediction.team_papers, kidney(other).ctd_status) == ({}, {MARKER: 1}, "new")
    record_outcome(collection.pk, source.paper, CISPLATIN, KIDNEY, None)
    finished(rescore(collection, lead))
    assert kidney(other).score == 0.7


def test_private_knowledge_replaces_ctd_in_its_own_collection_only(lead, add_articles, load_ctd):
    demo = create_collection(lead, "Demo", is_demo=True)
    load_private(demo, "Invented", [EvidenceRow(CISPLATIN, KIDNEY, MARKER, (5,))])
    load_ctd((CISPLATIN, SEIZURES, MARKER, "5"))
    [invented], [real] = add_articles(document("DEMO-1"), into=demo), add_articles(document(1))
    assert dict(invented.candidates.values_list("disease_id", "score")) == {KIDNEY: 0.8, SEIZURES: 0.2}
    assert dict(real.candidates.values_list("disease_id", "score")) == {KIDNEY: 0.7, SEIZURES: 0.3}


def test_a_chunk_takes_as_many_queries_for_forty_articles_as_for_one(
    add_articles, django_assert_max_num_queries
):
    add_articles(document(1))
    with django_assert_max_num_queries(100) as one:
        add_articles(document(2))
    with django_assert_max_num_queries(len(one)):
        add_articles(*map(document, range(3, 43)))


def test_a_chunk_with_too_many_pairs_is_scored_an_article_at_a_time(add_articles, monkeypatch):
    monkeypatch.setattr(scoring, "MAX_PAIRS", 3)
    sizes, predict = [], WordModel.predict
    monkeypatch.setattr(WordModel, "predict", lambda *given: sizes.append(len(given[1])) or predict(*given))
    assert all(article.scored for article in add_articles(document(1), document(2)))
    assert sizes == [1, 1]
