import time
from dataclasses import replace

import pytest

from cid_model.documents import Document
from cid_model.ncbi import SEARCH_LIMIT, Ncbi, NcbiError, Unreachable
from tests.fake_services import FakeServices
from tests.reading import case, parse, places, split

(TAGGED,), _ = parse(case(12))
UNTAGGED = replace(TAGGED, mentions=(), relations=())


@pytest.fixture
def fake():
    with FakeServices() as fake:
        fake.add(TAGGED)
        yield fake


def client(fake, **options):
    return Ncbi(fake.pubtator_url, fake.eutils_url, retry_seconds=0.01, **options)


def fetch(fake, pmids, **options):
    records, problems = split(client(fake, **options).fetch(pmids))
    return [record.document for record in records], problems


def asked(fake, service):
    return [request.parameters for request in fake.requests if request.service == service]


def test_pubtator_is_asked_first_and_pubmed_for_the_rest(fake):
    plain = Document("7", "Lead & mice.", "We saw anemia.", journal="J Made Up", year=2020, doi="10.1000/a")
    fake.add(plain, pubtator=False)
    documents, problems = fetch(fake, [7, TAGGED.pmid, 8, 7], email="lead@example.org")
    assert documents == [plain, TAGGED]
    assert places(problems) == [(None, "8", "error")]
    assert not isinstance(problems[0], Unreachable)
    assert asked(fake, "efetch") == [
        {"db": "pubmed", "tool": "cid-curator", "email": "lead@example.org", "id": "7,8", "retmode": "xml"}
    ]


def test_every_unknown_pmid_is_listed(fake):
    documents, problems = fetch(fake, [1, 2])
    assert (documents, [problem.document_id for problem in problems]) == ([], ["1", "2"])
    assert all("no such PMID" in problem.message for problem in problems)
    assert len(fake.requests) == 2


def test_pubmed_supplies_an_abstract_that_pubtator_lacks(fake):
    fake.add(Document("7", "Lead.", ""))
    fake.add(Document("7", "Lead.", "We saw anemia."), pubtator=False)
    assert fetch(fake, [7]) == ([Document("7", "Lead.", "We saw anemia.")], [])


def test_an_article_that_was_not_asked_for_is_ignored(fake):
    fake.fail("pubtator", 200, body=case(12))
    documents, problems = fetch(fake, [7])
    assert (documents, places(problems)) == ([], [(None, "7", "error")])


def test_batches_of_a_hundred_at_three_a_second_across_clients(fake):
    for pmid in range(1, 351):
        fake.add(Document(str(pmid), "Lead.", "Anemia."))
    start = time.monotonic()
    documents = fetch(fake, range(1, 251))[0] + fetch(fake, range(251, 351))[0]
    assert [document.pmid for document in documents] == list(range(1, 351))
    assert [len(call["pmids"].split(",")) for call in asked(fake, "pubtator")] == [100, 100, 50, 100]
    assert fake.requests[3].time - start >= 1


@pytest.mark.parametrize("status", [0, 200, 408, 429, 502])
def test_a_passing_fault_is_retried(fake, status):
    fake.fail("pubtator", status)
    assert fetch(fake, [TAGGED.pmid]) == ([TAGGED], [])


def test_retry_after_is_followed(fake):
    fake.fail("pubtator", 429, headers={"Retry-After": "1"})
    assert fetch(fake, [TAGGED.pmid]) == ([TAGGED], [])
    assert fake.requests[1].time - fake.requests[0].time >= 1


@pytest.mark.parametrize(("status", "body"), [(503, b""), (404, b""), (200, b'{"PubTator3": [{"pmid"')])
def test_pubmed_stands_in_when_pubtator_fails(fake, status, body):
    fake.fail("pubtator", status, times=3, body=body)
    documents, (note,) = fetch(fake, [TAGGED.pmid])
    assert (documents, note.level) == ([UNTAGGED], "note")


def test_with_both_down_every_pmid_is_listed_and_the_asking_stops(fake):
    for service in ("pubtator", "efetch"):
        fake.fail(service, 503, times=99)
    documents, problems = fetch(fake, range(1, 1001), api_key="made-up-key")
    assert (documents, [int(problem.document_id) for problem in problems]) == ([], list(range(1, 1001)))
    assert all(isinstance(problem, Unreachable) and "answered 503" in problem.message for problem in problems)
    assert len(fake.requests) == 12


@pytest.mark.parametrize(
    "body", [b"<eFetchResult><ERROR>Backend failed</ERROR></eFetchResult>", b"<PubmedArticleSet>", b""]
)
def test_a_broken_reply_is_not_taken_for_an_unknown_pmid(fake, body):
    fake.fail("efetch", 200, body=body)
    _, (problem,) = fetch(fake, [7])
    assert isinstance(problem, Unreachable)


def test_count_and_search(fake):
    fake.searches["lead[mh] & anemia"] = list(range(1, SEARCH_LIMIT + 1))
    ncbi = client(fake, api_key="made-up-key")
    assert ncbi.count(" lead[mh]\n& anemia") == SEARCH_LIMIT
    assert ncbi.search("lead[mh] & anemia") == list(range(1, SEARCH_LIMIT + 1))
    assert ncbi.search("nothing") == []
    assert {(request.method, request.parameters["api_key"]) for request in fake.requests} == {
        ("POST", "made-up-key")
    }


def test_a_search_with_more_hits_than_can_be_reached_is_counted_but_refused(fake):
    fake.searches["lead"] = list(range(1, 12_001))
    assert client(fake).count("lead") == 12_000
    with pytest.raises(NcbiError, match="finds 12,000 articles"):
        client(fake).search("lead")


@pytest.mark.parametrize(
    ("status", "body", "cause"),
    [
        (200, b'{"esearchresult": {"ERROR": "Invalid\nquery"}}', "can't run this search: Invalid query"),
        (
            200,
            b'{"esearchresult": {"count": "5", "errorlist": {"fieldsnotfound": ["xx"]}}}',
            "no search field 'xx'",
        ),
        (200, b'{"esearchresult": {"count": "5", "idlist": ["1"]}}', "only 1 of 5"),
        (200, b"[]", "can't be read"),
        (400, b'{"error": "API key invalid", "api-key": "made-up-key"}', "rejects the API key"),
        (0, b"", "can't be reached"),
    ],
)
def test_a_failed_search_names_its_cause_and_not_the_key(fake, status, body, cause):
    fake.fail("esearch", status, times=3, body=body)
    with pytest.raises(NcbiError, match=cause) as failure:
        client(fake, api_key="made-up-key").search("lead")
    assert "made-up-key" not in str(failure.value)
