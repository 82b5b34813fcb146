import pytest
from django.core.exceptions import ValidationError

from curator.extraction.fetching import count_query, import_pmids, import_query, parse_pmids
from curator.extraction.imports import import_files
from curator.jobs.control import retry
from tests.fake_services import FakeServices
from tests.pipeline import finished
from tests.word_model import document, file


@pytest.fixture
def ncbi(settings, word_model):
    with FakeServices() as fake:
        settings.PUBTATOR_URL, settings.EUTILS_URL = fake.pubtator_url, fake.eutils_url
        for pmid in (1, 2):
            fake.add(document(pmid))
        yield fake


def scored(collection):
    return sorted(collection.articles.filter(predicted_count=1).values_list("pmid", flat=True))


def test_every_pmid_arrives_or_is_listed(collection, lead, add_articles, ncbi):
    add_articles(document(2))
    job = finished(import_pmids(collection, lead, parse_pmids("1, PMID: 2\n404 1")))
    assert (job.state, scored(collection)) == ("succeeded", [1, 2])
    assert [job.counts[name] for name in ("articles", "duplicates", "missing")] == [1, 1, 1]
    assert sorted(job.report.values_list("document_id", "level")) == [("2", "note"), ("404", "error")]


def test_a_search_is_counted_and_then_imported(collection, lead, ncbi):
    ncbi.searches["cisplatin"] = [1, 2]
    assert count_query(" cisplatin ") == 2
    assert finished(import_query(collection, lead, "cisplatin")).done == 2


def test_an_uploaded_list_of_pmids_is_fetched(collection, lead, ncbi):
    job = finished(import_files(collection, lead, [file(b"1\n2\n", "pmids.txt")]))
    assert (job.state, scored(collection)) == ("succeeded", [1, 2])


def test_a_search_that_fails_can_be_retried(collection, lead, ncbi):
    ncbi.searches["cisplatin"] = [1]
    ncbi.fail("esearch", 400, 1)
    job = finished(import_query(collection, lead, "cisplatin"))
    assert job.state == "failed"
    retry(job)
    assert (finished(job).state, scored(collection)) == ("succeeded", [1])


def test_an_outage_fails_the_job_and_a_retry_fetches_the_rest(collection, lead, ncbi):
    ncbi.add(document(3), pubtator=False)
    ncbi.fail("efetch", 403, 1)
    job = finished(import_pmids(collection, lead, [1, 3, 404]))
    assert (job.state, scored(collection)) == ("failed", [1])
    assert "2 of the PMIDs are still to come" in job.error
    retry(job)
    assert (finished(job).state, job.counts["articles"], job.counts["missing"]) == ("succeeded", 2, 1)
    assert (job.input_done, job.counts.get("duplicates")) == (3, None)


@pytest.mark.parametrize("text", ["", "12 twelve", "1234567890123"])
def test_what_is_not_a_list_of_pmids_is_refused(text):
    with pytest.raises(ValidationError):
        parse_pmids(text)
