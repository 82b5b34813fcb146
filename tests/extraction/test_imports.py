import gzip
from pathlib import Path

import pytest
from django.core.exceptions import ValidationError

from cid_model.documents import Relation, RelationType
from curator.accounts.members import create_collection
from curator.corpus.documents import documents
from curator.extraction import intake
from curator.extraction.imports import import_documents, import_files
from curator.extraction.models import Candidate, Prediction
from curator.jobs.control import cancel
from curator.jobs.models import Upload
from curator.jobs.runner import run_next
from tests.pipeline import finished
from tests.word_model import CATALEPSY, CISPLATIN, KIDNEY, SEIZURES, document, file, pubtator

pytestmark = pytest.mark.usefixtures("word_model")
CASES = Path(__file__).parents[1] / "cases"


@pytest.fixture
def upload(collection, lead):
    return lambda *files: finished(import_files(collection, lead, files))


def case(number):
    [path] = CASES.glob(f"{number}-*")
    return file(path.read_bytes(), path.name)


def test_several_files_are_imported_and_scored(collection, upload):
    job = upload(file(pubtator(document(1), document(2))), file(gzip.compress(pubtator(document(3))), "b.gz"))
    assert (job.state, job.done, job.total, job.input_done) == ("succeeded", 3, 3, job.input_total)
    assert job.counts == {"articles": 3, "mentions": 12}
    article = collection.articles.get(pmid=3)
    assert (article.scored, article.predicted_count, article.top_score) == (True, 1, 0.7)
    assert (article.expected_new, article.uncertainty) == pytest.approx((0.9, 0.6))
    best = article.candidates.get(predicted=True)
    assert str(best) == "Cisplatin → Kidney Diseases"
    assert (best.prediction.model, best.prediction.attention) == ("words", {"null": 1.0})
    assert best.prediction.candidate == best
    assert best.prediction.evidence[0].end == len(article.title)
    assert not Upload.objects.exists()


def test_documents_come_back_as_they_went_in(collection, add_articles, django_assert_num_queries):
    odd = document(
        "A\\.", 'Cisplatin, "𝛼" \\N and \\. seizures', "", journal='J, "x"', year=1999, doi="10.1/A"
    )
    related = document(7, relations=(Relation(CISPLATIN, KIDNEY, RelationType.THERAPEUTIC, 0.25),))
    add_articles(odd, related)
    with django_assert_num_queries(2):
        assert [found for _, found in documents(collection.articles.all())] == [odd, related]


def test_a_second_upload_duplicates_nothing(collection, upload):
    upload(file(pubtator(document(1), document(2))))
    Candidate.objects.update(outcome="accepted")
    before = list(Candidate.objects.order_by("pk").values())
    job = upload(file(pubtator(document(1), document(2))))
    assert (job.state, job.counts) == ("succeeded", {"duplicates": 2, "notes": 2})
    assert list(Candidate.objects.order_by("pk").values()) == before
    assert (collection.articles.count(), Prediction.objects.count()) == (2, 4)


def test_a_duplicate_and_a_conflict_are_reported_by_file_line_and_pmid(collection, upload):
    job = upload(case(11))
    duplicate, conflict = job.report.order_by("pk")
    assert (duplicate.level, conflict.level) == ("note", "error")
    assert "identical duplicate" in duplicate.message
    assert "conflict" in conflict.message
    assert conflict.file == "11-duplicate-pmid.pubtator"
    assert 1 < duplicate.line < conflict.line
    assert conflict.document_id == str(collection.articles.get().pmid)
    assert Candidate.objects.filter(file_relation="CID").count() == 1


def test_without_a_pmid_an_article_is_matched_by_doi_or_text(collection, lead, add_articles):
    [first] = add_articles(document("", abstract="One.", doi="10.1/AB"))
    again = [
        document("x", abstract=" One. "),
        document("", abstract="Two.", doi="10.1/ab"),
        document(5, abstract="One."),
        document("", abstract="Three."),
    ]
    job = finished(import_documents(collection, lead, again))
    assert (job.counts["articles"], job.counts["duplicates"], job.counts["conflicts"]) == (1, 2, 1)
    assert f"article {first.pk}, which has no PMID" in job.report.get(level="warning").message


def test_two_pmids_with_one_text_are_two_articles(add_articles):
    assert len(add_articles(document(1, abstract=""), document(2, abstract=""))) == 2


def test_collections_do_not_share_articles(lead, add_articles):
    add_articles(document(1))
    assert len(add_articles(document(1), into=create_collection(lead, "Other"))) == 1


def test_a_refused_file_costs_only_itself(collection, upload):
    job = upload(file(b"%PDF-1.7\n\0\1\2", "paper.pdf"), file(pubtator(document(1))))
    assert job.state == "failed"
    assert job.error == f"paper.pdf: {job.report.get().message}"
    assert collection.articles.get().scored


def test_what_came_before_a_file_broke_off_is_kept(collection, upload):
    packed = gzip.compress(pubtator(*(document(n, abstract=f"{n} " * 2000) for n in range(1, 400))))
    job = upload(file(packed[:-20], "cut.gz"))
    assert "cut short" in job.error
    assert 0 < collection.articles.filter(scored=True).count() == job.counts["articles"]


def test_the_files_relations_are_shown_and_never_decided(upload):
    upload(case("06"))
    claimed = Candidate.objects.exclude(file_relation="").order_by("pk")
    assert {c.disease_id: c.file_relation for c in claimed[:2]} == {
        CATALEPSY: "CID",
        "D011618": "therapeutic",
    }
    assert claimed.last().file_score == 0.83
    assert not Candidate.objects.exclude(outcome="").exists()


def test_a_relation_whose_disease_is_not_in_the_text_is_kept(upload):
    job = upload(case(18))
    candidate = Candidate.objects.get()
    assert (candidate.chemical_found, candidate.disease_found, candidate.prediction) == (True, False, None)
    assert job.report.exists()


def test_a_replaced_id_is_kept_beside_todays(add_articles):
    old = document(2, "Carvedilol and seizures.", "")
    candidate = add_articles(old)[0].candidates.get()
    assert (candidate.chemical_id, candidate.chemical_mesh) == ("C043211", "D000077261")
    assert (candidate.chemical_name, candidate.disease_mesh) == ("Carvedilol", SEIZURES)


def test_review_can_start_before_the_job_ends(collection, lead, settings):
    settings.JOB_CHUNK_ARTICLES = 2
    job = import_files(collection, lead, [file(pubtator(*map(document, range(1, 7))))])
    assert run_next("default")
    assert run_next("model")
    job.refresh_from_db()
    assert (job.state, job.done, job.total) == ("running", 2, 6)
    assert list(collection.articles.filter(scored=True).values_list("pmid", flat=True).order_by("pk")) == [
        1,
        2,
    ]


def test_a_read_that_breaks_resumes_where_it_stopped(collection, upload, monkeypatch):
    monkeypatch.setattr(intake, "BATCH_ITEMS", 2)
    calls, store = [], intake.store_records

    def store_then_fail_every_other_time(*arguments):
        calls.append(store(*arguments))
        if len(calls) % 2 == 0:
            raise OSError
        return calls[-1]

    monkeypatch.setattr(intake, "store_records", store_then_fail_every_other_time)
    job = upload(file(pubtator(*map(document, range(1, 8)))), file(pubtator(*map(document, range(8, 15)))))
    assert (job.state, job.counts, job.done) == ("succeeded", {"articles": 14, "mentions": 56}, 14)
    assert job.input_done == job.input_total


def test_uploading_again_scores_what_a_cancelled_job_left(collection, lead, upload):
    job = import_files(collection, lead, [file(pubtator(document(1)))])
    run_next("default")
    cancel(job)
    assert upload(file(pubtator(document(1)))).done == 1
    assert collection.articles.get().scored


def test_an_article_that_always_raises_costs_only_itself(collection, upload):
    job = upload(file(pubtator(document(1), document(2, abstract="It always raises."), document(3))))
    assert (job.state, job.done) == ("failed", 2)
    assert "could not be scored" in job.error
    assert (job.report.get().document_id, job.report.get().level) == ("2", "error")
    poison = collection.articles.get(scoring_failed=True)
    assert (poison.pmid, poison.scored, poison.candidates.get().prediction) == (2, True, None)
    assert Prediction.objects.count() == 4


def test_a_missing_model_fails_the_job_with_the_cause(upload, settings, tmp_path):
    settings.MODEL_DIR = tmp_path / "nothing"
    assert "could not load the model" in upload(file(pubtator(document(1)))).error


def test_nothing_to_import_is_refused(collection, lead):
    with pytest.raises(ValidationError, match="files"):
        import_files(collection, lead, [])
