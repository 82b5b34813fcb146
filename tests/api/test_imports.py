import gzip

import pytest

from curator.jobs.models import Job
from curator.jobs.runner import drain
from tests.fake_services import FakeServices
from tests.word_model import document, file, pubtator

pytestmark = pytest.mark.usefixtures("word_model")


def upload(api, base, *contents, **headers):
    files = [file(content, f"part{number}.txt") for number, content in enumerate(contents, 1)]
    return api.post(f"{base}imports/", {"file": files}, format="multipart", headers=headers)


def ended(api, response):
    assert response.status_code == 202, response.content
    drain()
    return api.get(f"jobs/{response.json()['id']}/").json()


@pytest.fixture
def ncbi(settings):
    with FakeServices() as fake:
        settings.PUBTATOR_URL, settings.EUTILS_URL = fake.pubtator_url, fake.eutils_url
        fake.add(document(7), pubtator=True)
        fake.searches["cisplatin"] = [7]
        yield fake


def test_files_are_imported_and_their_problems_reported(api, base):
    response = upload(api, base, pubtator(document(1)), gzip.compress(pubtator(document(2), document(1))))
    assert response.json()["state"] == "queued"
    assert response.json()["progress"]["no_worker"]
    job = ended(api, response)
    assert (job["state"], job["counts"]["articles"], job["progress"]["fraction"]) == ("succeeded", 2, 1)
    [line] = api.results(f"jobs/{job['id']}/report/")
    assert (line["file"], line["document_id"]) == ("part2.txt", "1")
    assert api.results(f"jobs/{job['id']}/report/", level="error") == []
    assert [found["id"] for found in api.results(f"{base}jobs/", state="succeeded")] == [job["id"]]


@pytest.mark.parametrize("content", [b"%PDF-1.7\n\x00\x01\x02", b""])
def test_a_file_that_is_no_input_fails_with_its_cause(api, base, content):
    job = ended(api, upload(api, base, content))
    assert job["state"] == "failed"
    assert job["error"].startswith("part1.txt: ")


def test_json_articles_are_tagged_and_scored(api, base):
    given = {
        "pmid": "5",
        "title": "Cisplatin nephrotoxicity.",
        "abstract": "Cisplatin caused\nseizures.",
        "year": 2020,
    }
    job = ended(api, api.post(f"{base}imports/", {"articles": [given]}))
    assert job["state"] == "succeeded", job["error"]
    [summary] = api.results(f"{base}articles/", job=job["id"])
    article = api.get(f"articles/{summary['id']}/").json()
    assert (article["pmid"], article["year"], article["abstract"]) == (5, 2020, "Cisplatin caused seizures.")
    assert {mention["origin"] for mention in article["mentions"]} == {"tagger"}
    assert api.results(f"{base}candidates/", chemical="D002945", disease="D012640")


def test_a_bad_json_article_is_named(api, base):
    response = api.post(f"{base}imports/", {"articles": [{"title": "Fine."}, {"title": " "}, {"text": "?"}]})
    assert response.status_code == 400
    assert set(response.json()["error"]["fields"]) == {"articles.1", "articles.2.text"}
    assert not Job.objects.exists()


def test_pmids_are_fetched_and_the_missing_are_listed(api, base, ncbi):
    job = ended(api, api.post(f"{base}imports/", {"pmids": [7, 8]}))
    assert [article["pmid"] for article in api.results(f"{base}articles/")] == [7]
    assert [line["document_id"] for line in api.results(f"jobs/{job['id']}/report/", level="error")] == ["8"]


def test_a_search_is_counted_and_fetched(api, base, ncbi):
    assert api.get("pubmed/count/", {"query": "cisplatin"}).json() == {"count": 1}
    assert ended(api, api.post(f"{base}imports/", {"query": "cisplatin"}))["counts"]["articles"] == 1


@pytest.mark.parametrize("body", [{}, [], {"pmids": []}, {"pmids": [1], "query": "x"}, {"url": "x"}])
def test_an_import_takes_exactly_one_kind_of_input(api, base, body):
    assert api.post(f"{base}imports/", body).status_code == 400


def test_a_repeated_submission_is_one_job(api, base):
    first, again, other = (
        upload(api, base, pubtator(document(pmid)), **{"Idempotency-Key": "batch 1"}) for pmid in (1, 1, 2)
    )
    assert again.json()["id"] == first.json()["id"] == Job.objects.get().pk
    assert (other.status_code, other.json()["error"]["code"]) == (409, "conflict")


def test_cancel_and_retry(api, base):
    job = f"jobs/{upload(api, base, pubtator(document(1))).json()['id']}/"
    assert api.post(f"{job}retry/").status_code == 409
    assert api.post(f"{job}cancel/").json()["state"] == "cancelled"
    drain()
    assert api.results(f"{base}articles/") == []
    assert ended(api, api.post(f"{job}retry/"))["state"] == "succeeded"
    assert api.post(f"{job}cancel/").status_code == 409


def test_rescoring_brings_in_ctd(api, base, candidate, load_ctd):
    load_ctd((candidate.chemical_id, candidate.disease_id, "marker/mechanism", "999"))
    assert ended(api, api.post(f"{base}rescore/"))["state"] == "succeeded"
    pair = api.get(f"candidates/{candidate.pk}/").json()
    assert (pair["text_score"], pair["score"], pair["ctd_status"]) == (0.7, 0.8, "other")
    assert pair["attention"] == {"marker/mechanism": 0.75, "null": 0.25}
