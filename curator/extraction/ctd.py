"""Jobs that load CTD, switch to it, and bring every candidate's badge up to date."""

import tempfile
from collections.abc import Iterator
from itertools import islice
from typing import Any, BinaryIO

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.files import File
from django.db import transaction

from cid_model.formats import Refused
from cid_model.knowledge import ctd_download
from curator.accounts.models import Collection, User
from curator.database import batched, let_others_write, refresh_statistics
from curator.extraction.candidates import lock_articles, planned_rows, store_rows
from curator.extraction.predictions import current_status
from curator.jobs import turns
from curator.jobs.models import Job, Upload
from curator.jobs.run import Run
from curator.jobs.steps import JobError, step
from curator.jobs.submit import submit
from curator.jobs.uploads import display_name, open_upload, store_file
from curator.knowledge.evidence import curated_for
from curator.knowledge.loading import read_batches, store_batch
from curator.knowledge.models import CuratedRelation, InferredRelation, Release, Term
from curator.knowledge.releases import abandon, activate, purge_retired
from curator.knowledge.vocabulary import current_mesh

FILES = {"curated": ctd_download.CURATED, "full": ctd_download.FULL}
REFRESH_ARTICLES = 100


def upload_ctd(user: User, file: "File[Any]") -> Job:
    return submit(Job.Kind.CTD, display_name(file), None, user, load.chunk(), files=[file])


def download_ctd(user: User, which: str) -> Job:
    """The caller has shown CTD's terms. The address is the site's setting, never the user's."""
    if which not in FILES:
        raise ValidationError("Choose CTD's curated file or its full one.")
    return submit(Job.Kind.CTD, FILES[which], None, user, download.chunk(FILES[which]))


@step()
def download(run: Run, name: str) -> None:
    with tempfile.TemporaryFile(dir=settings.DATA_DIR) as scratch:
        try:
            with turns.waiting():
                ctd_download.download_ctd(scratch, name, settings.CTD_BASE_URL, lambda *_: run.check())
            file = File(scratch, name)
            file.size = scratch.seek(0, 2)
            stored = store_file("uploads", file)
        except Refused as refusal:
            raise JobError(str(refusal)) from refusal
        except ValidationError as refusal:
            raise JobError(refusal.messages[0]) from refusal
    run.count(input_total=file.size)
    run.add([load.chunk()])
    with run.commit(last=True):
        Upload.objects.create(job=run.job, name=name, file=stored)


@step()
def load(run: Run) -> None:
    upload = run.job.uploads.get()
    if "release" not in run.cursor:
        with run.commit():
            run.cursor.update(release=Release.objects.create(name=upload.name).pk, batches=0, bytes=0)
    release = Release.objects.get(pk=run.cursor["release"])
    try:
        if "refused" in run.cursor:
            raise Refused(run.cursor["refused"])
        with open_upload(upload) as stream:
            _load_rest(run, release, stream)
        with run.commit(last=True):
            activate(release)
            run.count(switched=1)
            run.add([settle.chunk()])
    except Refused as refusal:
        run.cursor["refused"] = str(refusal)
        with run.commit():
            abandon(release)
        for _ in purge_retired():
            run.save()
        raise JobError(f"{refusal} The knowledge that was loaded before stays.") from refusal


def _load_rest(run: Run, release: Release, stream: BinaryIO) -> None:
    cursor = run.cursor
    for batch in islice(read_batches(stream), cursor["batches"], None):
        for problem in batch.problems:
            run.report(problem, release.name)
        run.count(done=batch.rows, total=batch.rows, curated=len(batch.curated), inferred=batch.genes.total())
        run.count(input_done=stream.tell() - cursor["bytes"])
        cursor.update(batches=cursor["batches"] + 1, bytes=stream.tell())
        with run.commit():
            store_batch(release, batch)


@step()
def settle(run: Run) -> None:
    """Harmless to repeat, so it keeps no cursor."""
    for _ in after_switch():
        run.check()
        turns.pass_if_due()


def after_switch() -> Iterator[None]:
    """Follow a new release or vocabulary in short transactions. Scores wait for a rescore."""
    refresh_statistics(CuratedRelation, InferredRelation, Term)
    mesh = current_mesh()
    for collection in Collection.objects.order_by("pk"):
        for ids in batched(collection.articles.order_by("pk").values_list("pk", flat=True), REFRESH_ARTICLES):
            curated_for(collection)  # Read into memory before any lock is taken.
            with transaction.atomic():
                articles = [article for article in lock_articles(ids) if article.scored]
                store_rows(articles, planned_rows(articles, mesh, current_status(collection), {}))
            let_others_write()
            yield
    yield from purge_retired()
