"""Jobs that bring articles in. Each stored batch is queued for scoring at once, so review can start early."""

from collections.abc import Sequence
from itertools import islice
from typing import Any

from django.core.exceptions import ValidationError
from django.core.files import File

from cid_model.documents import Document
from cid_model.formats import PmidList, Problem, Record, Refused, read_records
from curator.accounts.models import Collection, User
from curator.corpus.models import Article, mention_rows, relation_rows
from curator.extraction.fetching import fetch
from curator.extraction.intake import in_batches, take_in
from curator.jobs.models import Job, Upload
from curator.jobs.run import Run
from curator.jobs.steps import JobError, step
from curator.jobs.submit import submit
from curator.jobs.uploads import display_name, open_upload

MOST_FILES = 100


def import_files(
    collection: Collection, user: User, files: Sequence["File[Any]"], idempotency_key: str = ""
) -> Job:
    if not 0 < len(files) <= MOST_FILES:
        raise ValidationError(f"Choose between 1 and {MOST_FILES} files.")
    title = ", ".join(map(display_name, files))
    return submit(
        Job.Kind.IMPORT,
        title,
        collection,
        user,
        read_files.chunk(),
        files=files,
        idempotency_key=idempotency_key,
    )


def import_documents(
    collection: Collection,
    user: User,
    documents: Sequence[Document],
    title: str = "Pasted text",
    idempotency_key: str = "",
) -> Job:
    """For documents that a reader has checked already: pasted text, or the API's JSON."""
    if not documents:
        raise ValidationError("There is no article to import.")
    first = read_given.chunk([_fields(document) for document in documents])
    return submit(
        Job.Kind.IMPORT,
        title,
        collection,
        user,
        first,
        idempotency_key=idempotency_key,
        input_total=len(documents),
    )


def _fields(document: Document) -> dict[str, Any]:
    return {
        **{name: getattr(document, name) for name in ("title", "abstract", "journal", "year", "doi")},
        "label": document.id,
        "mention_rows": mention_rows(document.mentions),
        "relation_rows": relation_rows(document.relations),
    }


@step()
def read_given(run: Run, articles: list[dict[str, Any]]) -> None:
    records = (Record(None, Article(**fields).document) for fields in articles[run.cursor.get("items", 0) :])
    for batch in in_batches(records):
        run.cursor["items"] = run.cursor.get("items", 0) + len(batch)
        run.count(input_done=len(batch))
        take_in(run, batch)


@step()
def read_files(run: Run) -> None:
    """One after another, so that of two conflicting records the same one always wins."""
    cursor = run.cursor
    for upload in run.job.uploads.filter(pk__gt=cursor.get("finished", 0)).order_by("pk"):
        try:
            _read_file(run, upload)
        except PmidList as listed:
            for problem in listed.problems:
                run.report(problem, upload.name)
            run.count(input_total=len(listed.pmids))
            run.add([fetch.chunk(list(listed.pmids))])
        except Refused as refusal:
            run.report(Problem(None, "", str(refusal)), upload.name)
            cursor.setdefault("refused", []).append(f"{upload.name}: {refusal}")
        run.count(input_done=upload.file.size - cursor.get("bytes", 0))
        cursor.update(finished=upload.pk, items=0, bytes=0)
        run.save()
    if refused := cursor.get("refused"):
        more = f" {len(refused) - 3} more files were refused." if len(refused) > 3 else ""
        raise JobError(" ".join(refused[:3]) + more)


def _read_file(run: Run, upload: Upload) -> None:
    cursor = run.cursor
    with open_upload(upload) as stream:
        for batch in in_batches(islice(read_records(stream), cursor.get("items", 0), None)):
            run.count(input_done=stream.tell() - cursor.get("bytes", 0))
            cursor.update(items=cursor.get("items", 0) + len(batch), bytes=stream.tell())
            take_in(run, batch, upload.name)
