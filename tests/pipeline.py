"""Fixtures for tests that run jobs in their own process."""

import pytest

from cid_model.extractor import SYSTEMS
from curator.extraction import loaded
from curator.extraction.ctd import upload_ctd
from curator.extraction.imports import import_documents
from curator.jobs.runner import drain
from curator.knowledge import evidence
from tests import word_model as words


def finished(job):
    drain()
    job.refresh_from_db()
    return job


@pytest.fixture(autouse=True)
def _forget_rolled_back_rows():
    """Workers cache by key, and a database that is rolled back gives its keys out again."""
    yield
    evidence._curated.cache_clear()
    evidence._with_team.cache_clear()


@pytest.fixture
def word_model(settings, tmp_path, monkeypatch):
    """Score with `tests.word_model` in place of the shipped model."""
    monkeypatch.setitem(SYSTEMS, "words", words.SYSTEM["words"])
    settings.MODEL_DIR = words.write_bundle(tmp_path / "words")
    loaded.extractor.cache_clear()
    yield
    loaded.extractor.cache_clear()


@pytest.fixture
def add_articles(collection, lead, word_model):
    """Import and score documents, and return their articles."""

    def add(*documents, into=collection):
        job = finished(import_documents(into, lead, documents))
        assert job.state == "succeeded", job.error
        return list(job.articles.order_by("pk"))

    return add


@pytest.fixture
def load_ctd(administrator):
    return lambda *rows: finished(upload_ctd(administrator, words.ctd_file(*rows)))
