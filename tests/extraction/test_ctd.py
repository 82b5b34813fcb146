import gzip
from io import StringIO
from pathlib import Path

import pytest
from django.core.management import CommandError, call_command

from cid_model.knowledge.evidence import MARKER, THERAPEUTIC
from curator.extraction import ctd
from curator.extraction.ctd import download_ctd, upload_ctd
from curator.jobs.control import cancel, retry
from curator.knowledge import loading
from curator.knowledge.models import CuratedRelation
from curator.knowledge.releases import active_release
from curator.knowledge.status import pair_knowledge
from curator.knowledge.vocabulary import terms
from tests.fake_services import FakeServices
from tests.pipeline import finished
from tests.word_model import CATALEPSY, CISPLATIN, KIDNEY, SEIZURES, ctd_file, file

CASES = Path(__file__).parents[1] / "cases"
ROW = (CISPLATIN, KIDNEY, MARKER, "1")
PAIR = (CISPLATIN, KIDNEY)


def test_the_command_keeps_curated_and_inferred_rows_apart(collection):
    output = StringIO()
    call_command("load_ctd", CASES / "17-ctd-curated-vs-inferred.tsv", stdout=output)
    assert "2 curated and 3 inferred" in output.getvalue()
    lidocaine = ("D008012", CATALEPSY)
    known = pair_knowledge(collection, [PAIR, lidocaine])
    assert {kind: len(pmids) for kind, pmids in known[PAIR].pmids.items()} == {MARKER: 2, THERAPEUTIC: 1}
    assert (known[lidocaine].status, known[lidocaine].inferred_genes) == ("new", 1)


def test_a_new_release_replaces_the_last_whole(collection, load_ctd):
    load_ctd(ROW)
    job = load_ctd((CISPLATIN, SEIZURES, MARKER, "2"), ("not an ID", SEIZURES, MARKER, "2"))
    assert (job.state, job.counts["curated"], job.report.get().line) == ("succeeded", 1, 4)
    assert CuratedRelation.objects.get().disease == SEIZURES
    assert terms([CISPLATIN, KIDNEY, "D999999"]) == {
        CISPLATIN: ("cisplatin", "50-00-0"),
        KIDNEY: ("Kidney Diseases", ""),
    }


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ((CASES / "16-html-instead-of-data.tsv").read_bytes(), "web page"),
        (ctd_file().read(), "no curated rows"),
        (gzip.compress(ctd_file(*[ROW] * 30_000).read())[:-20], "cut short"),
    ],
    ids=["page", "empty", "cut"],
)
def test_a_failed_load_leaves_the_last_release(administrator, load_ctd, tmp_path, content, cause):
    load_ctd(ROW)
    before = active_release()
    job = finished(upload_ctd(administrator, file(content)))
    assert job.state == "failed"
    assert cause in job.error
    retry(job)
    assert cause in finished(job).error
    (tmp_path / "bad").write_bytes(content)
    with pytest.raises(CommandError, match=cause):
        call_command("load_ctd", tmp_path / "bad")
    assert (active_release(), CuratedRelation.objects.count()) == (before, 1)


def test_a_cancelled_load_is_invisible_and_can_be_resumed(administrator, collection, monkeypatch):
    monkeypatch.setattr(loading, "BATCH_ROWS", 2)
    job = upload_ctd(administrator, ctd_file(*[(CISPLATIN, KIDNEY, MARKER, pmid) for pmid in "12345"]))

    def cancelled_after_a_batch(stream):
        batches = loading.read_batches(stream)
        yield next(batches)
        cancel(job)
        yield from batches

    with monkeypatch.context() as patch:
        patch.setattr(ctd, "read_batches", cancelled_after_a_batch)
        assert (finished(job).state, job.done, active_release()) == ("cancelled", 2, None)
    retry(job)
    assert (finished(job).state, job.done) == ("succeeded", 5)
    assert pair_knowledge(collection, [PAIR])[PAIR].pmids == {MARKER: (1, 2, 3, 4, 5)}


def test_a_download_loads_the_file_or_says_that_a_page_came_instead(administrator, settings):
    with FakeServices() as fake:
        settings.CTD_BASE_URL = fake.ctd_url
        fake.ctd_body = b"<!DOCTYPE html><html><body>Are you a robot?</body></html>"
        job = finished(download_ctd(administrator, "curated"))
        assert "web page" in job.error
        fake.ctd_body = gzip.compress(ctd_file(ROW).read())
        retry(job)
        assert finished(job).state == "succeeded"
    assert active_release().curated_rows == 1
