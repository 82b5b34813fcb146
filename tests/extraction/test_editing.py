import pytest
from django.core.exceptions import ValidationError

from cid_model.documents import CHEMICAL, DISEASE, Origin
from cid_model.knowledge.evidence import MARKER
from curator.errors import Conflict
from curator.extraction.editing import add_mention, add_pair, change_mention, remove_mention, set_pmid
from curator.jobs.runner import drain
from curator.knowledge.models import TeamRelation
from curator.knowledge.team import record_outcome
from tests.word_model import CATALEPSY, CISPLATIN, HALOPERIDOL, KIDNEY, SEIZURES, WordModel, document

NAUSEA = "D009325"


@pytest.fixture
def article(add_articles):
    return add_articles(document(1, abstract="😀 Nausea, then nausea, and seizures followed cisplatin."))[0]


def span(article, words):
    start = article.text.index(words)
    return start, start + len(words)


def test_a_new_mention_gives_a_candidate_at_once_and_a_score_soon(article, lead):
    article = add_mention(article, lead, *span(article, " Nausea"), DISEASE, [f"MESH:{NAUSEA}"])
    assert (article.mentions[-1].text, article.mentions[-1].origin) == ("Nausea", Origin.CURATOR)
    assert article.awaits_scores
    assert article.candidates.get(disease_id=NAUSEA).score is None
    drain()
    article.refresh_from_db()
    assert not article.awaits_scores
    assert article.candidates.get(disease_id=NAUSEA).score == 0.2


def test_everywhere_means_the_same_words_in_any_case(article, lead):
    article = add_mention(article, lead, *span(article, "Nausea"), DISEASE, [NAUSEA], everywhere=True)
    assert [m.text for m in article.mentions if NAUSEA in m.ids] == ["Nausea", "nausea"]
    article = change_mention(article, lead, 0, CHEMICAL, [HALOPERIDOL], everywhere=True)
    assert [m.ids for m in article.mentions if m.type == CHEMICAL] == [(HALOPERIDOL,)] * 2
    assert sum(m.type == CHEMICAL for m in remove_mention(article, lead, 0).mentions) == 1


def test_an_abbreviation_keeps_its_case(add_articles, lead):
    [article] = add_articles(document(2, abstract="NO had no effect; NO rose, and NOS fell."))
    article = add_mention(article, lead, *span(article, "NO"), CHEMICAL, ["D009569"], everywhere=True)
    assert [m.text for m in article.mentions if m.origin == Origin.CURATOR] == ["NO", "NO"]


def test_a_candidate_outlives_its_mentions(article, lead):
    candidate = article.candidates.get(disease_id=KIDNEY)
    seen = candidate.prediction
    article.candidates.update(outcome="accepted")
    article = remove_mention(article, lead, 1)
    assert article.predicted_count == 0
    drain()
    candidate.refresh_from_db()
    assert (candidate.in_text, candidate.score, candidate.outcome) == (False, None, "accepted")
    assert list(candidate.predictions.all()) == [seen]
    add_mention(article, lead, *span(article, "kidney injury"), DISEASE, [KIDNEY])
    drain()
    candidate.refresh_from_db()
    assert (candidate.in_text, candidate.score, article.candidates.count()) == (True, 0.7, 2)


def test_a_stale_tab_gets_a_conflict(article, lead):
    remove_mention(article, lead, 0, version=article.version)
    with pytest.raises(Conflict):
        remove_mention(article, lead, 0, version=article.version)


def test_scores_of_mentions_that_were_edited_meanwhile_are_dropped(article, lead, monkeypatch):
    predict = WordModel.predict

    def edited_while_predicting(self, documents, knowledge):
        monkeypatch.setattr(WordModel, "predict", predict)
        remove_mention(article, lead, 1)
        return predict(self, documents, knowledge)

    monkeypatch.setattr(WordModel, "predict", edited_while_predicting)
    add_mention(article, lead, *span(article, "Nausea"), DISEASE, [NAUSEA])
    drain()
    scores = dict(article.candidates.values_list("disease_id", "score"))
    assert scores == {KIDNEY: None, SEIZURES: 0.2, NAUSEA: 0.2}


@pytest.mark.parametrize(
    ("start", "end", "type", "ids", "cause"),
    [
        (0, 9999, DISEASE, [], "Select some words"),
        (9, 10, DISEASE, [], "Select some words"),
        (0, 9, "Gene", [], "type is"),
        (0, 9, DISEASE, ["D999999"], "not in the MeSH vocabulary"),
        (0, 9, DISEASE, ["\0"], "not in the MeSH vocabulary"),
        (0, 9, DISEASE, [HALOPERIDOL], "is not a disease"),
    ],
)
def test_a_bad_mention_is_refused(article, lead, start, end, type, ids, cause):
    with pytest.raises(ValidationError, match=cause):
        add_mention(article, lead, start, end, type, ids)


def test_a_missed_pair_is_added_once_and_survives_rescoring(article, lead):
    added = add_pair(article, lead, CISPLATIN, CATALEPSY)
    assert (added.disease_name, added.disease_found, added.added_by, added.outcome) == (
        "Catalepsy",
        False,
        lead,
        "",
    )
    assert add_pair(article, lead, CISPLATIN, CATALEPSY) == added
    remove_mention(article, lead, 1)
    drain()
    assert article.candidates.get(added_by=lead) == added


def test_todays_id_finds_the_candidate_that_has_the_old_one(add_articles, lead):
    old = document(2, "Carvedilol and seizures.", "")
    [article] = add_articles(old)
    assert add_pair(article, lead, "D000077261", SEIZURES) == article.candidates.get()


def test_a_pmid_takes_the_articles_own_curation_out_of_its_score(add_articles, load_ctd, collection, lead):
    load_ctd((CISPLATIN, KIDNEY, MARKER, "77"))
    [article] = add_articles(document(""))
    record_outcome(collection.pk, article.paper, CISPLATIN, KIDNEY, MARKER)
    pair = article.candidates.filter(disease_id=KIDNEY).values_list("score", "ctd_status")
    assert pair.get() == (0.8, "other")
    set_pmid(article, lead, 77)
    drain()
    assert pair.get() == (0.7, "own")
    assert TeamRelation.objects.get().paper == 77


def test_a_pmid_that_is_taken_is_refused(article, add_articles, lead):
    with pytest.raises(ValidationError, match="Another article"):
        set_pmid(add_articles(document(""))[0], lead, article.pmid)
