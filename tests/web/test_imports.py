import pytest

from curator.extraction.ctd import upload_ctd
from curator.extraction.imports import import_documents
from curator.jobs.models import Job
from tests.pipeline import finished
from tests.word_model import CISPLATIN, KIDNEY, ctd_file, document, file


def test_a_job_says_that_no_worker_runs_and_polling_ends_with_it(client, collection, lead, word_model):
    client.force_login(lead)
    job = import_documents(collection, lead, [document(1)])
    assert "No worker is running" in client.get(f"/jobs/{job.pk}/progress/").text
    finished(job)
    assert client.get(f"/jobs/{job.pk}/progress/").status_code == 286


def test_a_job_is_cancelled_and_retried(client, collection, lead, word_model):
    client.force_login(lead)
    job = import_documents(collection, lead, [document(1)])
    assert "The job was cancelled" in client.post(f"/jobs/{job.pk}/cancel/", follow=True).text
    client.post(f"/jobs/{job.pk}/retry/")
    assert (finished(job).state, collection.articles.count()) == ("succeeded", 1)


@pytest.mark.parametrize("content", [b"", b"<!doctype html><html><body>Sign in</body></html>"])
def test_a_file_that_holds_no_articles_fails_by_name(client, collection, curator1, word_model, content):
    client.force_login(curator1)
    response = client.post(f"/collections/{collection.pk}/imports/files/", {"file": file(content, "<b>.txt")})
    job = finished(Job.objects.get())
    assert job.state == "failed"
    assert "failed.</strong> &lt;b&gt;.txt" in client.get(response["HX-Redirect"]).text


@pytest.mark.parametrize(
    ("source", "form", "cause"),
    [
        ("files", {}, "file"),
        ("text", {"title": "Cisplatin", "abstract": "word " * 30_000}, "100,000 characters"),
        ("text", {"title": "Cisplatin", "pmid": "PMC1"}, "whole number"),
        ("pmids", {"pmids": "1 banana", "confirmed": "yes"}, "banana"),
        ("search", {"query": " "}, "required"),
    ],
)
def test_bad_input_is_refused_with_its_cause(client, collection, curator1, source, form, cause):
    client.force_login(curator1)
    response = client.post(f"/collections/{collection.pk}/imports/{source}/", form)
    assert response.status_code == 400
    assert cause in response.text
    assert not Job.objects.exists()


def test_ctd_is_not_downloaded_before_its_terms_are_agreed_to(client, administrator):
    client.force_login(administrator)
    assert client.post("/ctd/download/", {"which": "curated"}).status_code == 400
    assert not Job.objects.exists()


def test_a_ctd_job_is_for_administrators(client, administrator, lead):
    job = upload_ctd(administrator, ctd_file((CISPLATIN, KIDNEY, "therapeutic", "1")))
    for user, status in ((administrator, 200), (lead, 404)):
        client.force_login(user)
        assert client.get(f"/jobs/{job.pk}/").status_code == status
