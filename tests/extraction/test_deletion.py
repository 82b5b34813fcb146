from django.apps import apps
from django.core.files.storage import default_storage
from django.db import connection

from cid_model.knowledge.evidence import MARKER, EvidenceRow
from curator.accounts.access import collections_of
from curator.accounts.members import create_collection
from curator.corpus.models import Article
from curator.corpus.search import search
from curator.exports.snapshots import take_snapshot
from curator.extraction.deletion import delete_collection
from curator.extraction.imports import import_files
from curator.knowledge.releases import load_private
from curator.review.decisions import decide, undo
from tests.pipeline import finished
from tests.word_model import CISPLATIN, KIDNEY, document, file


def row_counts():
    return {model._meta.label: model.objects.count() for model in apps.get_models()}


def test_a_collection_goes_whole_and_takes_nothing_else(
    lead, add_articles, settings, tmp_path, django_capture_on_commit_callbacks
):
    settings.MEDIA_ROOT = tmp_path / "files"
    [kept] = add_articles(document(1))
    decide(lead, kept.candidates.first(), "accept")
    before = row_counts()

    doomed = create_collection(lead, "Doomed")
    load_private(doomed, "Invented", [EvidenceRow(CISPLATIN, KIDNEY, MARKER, (5,))])
    for article in add_articles(document(1), document(2), into=doomed):
        candidate = article.candidates.first()
        decide(lead, candidate, "accept")
        decide(lead, candidate, "reject")
        undo(lead, candidate)
    take_snapshot(lead, doomed, "ctd-tsv")
    import_files(doomed, lead, [file(b"3|t|Still waiting")])

    with django_capture_on_commit_callbacks(execute=True):
        job = delete_collection(doomed, lead)
        assert doomed not in collections_of(lead)
        assert (finished(job).state, job.done) == ("succeeded", 2)
    connection.check_constraints()
    job.delete()
    assert row_counts() == before
    assert list(search(Article.objects.all(), "cisplatin")) == [kept]
    assert not any(default_storage.listdir(folder)[1] for folder in default_storage.listdir("")[0])
