"""The whole pipeline with the real tagger and relation model."""

from dataclasses import replace

import pytest
from django.core.files import File

from cid_model.documents import Document, Origin
from cid_model.extractor import load_extractor
from cid_model.formats import Record, read_records
from curator.extraction.editing import remove_mention
from curator.extraction.imports import import_documents, import_files
from curator.jobs.runner import drain, run_next
from tests.pipeline import finished
from tests.word_model import CISPLATIN, document

TITLE = "Cisplatin-induced seizures in a child."
ABSTRACT = "We report a girl who developed seizures after two courses of cisplatin for osteosarcoma."


def test_the_site_stores_what_the_extractor_says(collection, lead):
    given = document(1, TITLE, ABSTRACT)
    assert finished(import_documents(collection, lead, [given])).state == "succeeded"
    [[expected]] = load_extractor().predict([given], None)
    stored = collection.candidates.get().prediction
    assert stored.score == pytest.approx(expected.score, abs=1e-5)
    assert stored.attention == pytest.approx(expected.attention, abs=1e-5)
    assert [sentence[:2] for sentence in stored.evidence] == [sentence[:2] for sentence in expected.sentences]


def test_plain_text_is_tagged_once_and_a_curators_removals_stand(collection, lead):
    assert finished(import_documents(collection, lead, [Document("", TITLE, ABSTRACT)])).state == "succeeded"
    article = collection.articles.get()
    assert {mention.origin for mention in article.mentions} == {Origin.TAGGER}
    assert article.candidates.filter(chemical_id=CISPLATIN, score__isnull=False).exists()
    while article.mentions:
        article = remove_mention(article, lead, 0)
    drain()
    article.refresh_from_db()
    assert (article.mentions, article.awaits_scores, article.top_score) == ((), False, 0)


def test_a_mention_without_an_id_gets_the_linkers(collection, lead):
    given = document(1, TITLE, "")
    unlinked = replace(given, mentions=(replace(given.mentions[0], ids=()), given.mentions[1]))
    finished(import_documents(collection, lead, [unlinked]))
    first, second = collection.articles.get().mentions
    assert (first.ids, first.origin, second.origin) == ((CISPLATIN,), Origin.LINKER, Origin.FILE)


def test_every_real_file_imports_whole(collection, lead, corpora):
    paths = sorted(path for path in (corpora / "real-files").rglob("*") if path.is_file())
    assert paths
    for path in paths:
        with path.open("rb") as stream:
            records = sum(isinstance(item, Record) for item in read_records(stream))
            job = import_files(collection, lead, [File(stream)])
        assert run_next("default")
        job.refresh_from_db()
        assert sum(job.counts.get(name, 0) for name in ("articles", "duplicates", "conflicts")) == records > 0
        assert job.counts.get("errors", 0) == job.counts.get("conflicts", 0), path
