"""Articles from NCBI, by PMID or by a PubMed search."""

from collections.abc import Sequence

from django.conf import settings
from django.core.exceptions import ValidationError

from cid_model.formats import Problem, Record, Refused, plain
from cid_model.formats.limits import MAX_PMIDS
from cid_model.ncbi import Ncbi, Unreachable
from curator.accounts.models import Collection, User
from curator.corpus.models import LARGEST_PMID
from curator.database import storable
from curator.extraction.intake import Item, take_in
from curator.jobs import turns
from curator.jobs.models import Job
from curator.jobs.run import Run
from curator.jobs.steps import JobError, step
from curator.jobs.submit import submit

BATCH_PMIDS = 100
HERE_ALREADY = "Already in this collection, so it was not fetched again."


def _ncbi() -> Ncbi:
    return Ncbi(settings.PUBTATOR_URL, settings.EUTILS_URL, settings.NCBI_EMAIL, settings.NCBI_API_KEY)


def parse_pmids(text: str) -> list[int]:
    try:
        pmids, problems = plain.parse_pmids(text)
    except Refused as refusal:
        raise ValidationError(str(refusal)) from refusal
    if errors := [str(problem) for problem in problems if problem.level != "note"]:
        raise ValidationError(errors[:5])
    return _checked(pmids)


def count_query(query: str) -> int:
    try:
        return _ncbi().count(_checked_query(query))
    except Refused as refusal:
        raise ValidationError(str(refusal)) from refusal


def import_pmids(collection: Collection, user: User, pmids: Sequence[int], idempotency_key: str = "") -> Job:
    wanted = _checked(pmids)
    title = f"PMID {wanted[0]}" if len(wanted) == 1 else f"{len(wanted):,} PMIDs"
    first = fetch.chunk(wanted)
    return submit(
        Job.Kind.FETCH,
        title,
        collection,
        user,
        first,
        idempotency_key=idempotency_key,
        input_total=len(wanted),
    )


def import_query(collection: Collection, user: User, query: str, idempotency_key: str = "") -> Job:
    query = _checked_query(query)
    first = search.chunk(query)
    return submit(
        Job.Kind.FETCH, f"PubMed: {query}", collection, user, first, idempotency_key=idempotency_key
    )


def _checked(pmids: Sequence[int]) -> list[int]:
    unique = list(dict.fromkeys(pmids))
    if not 0 < len(unique) <= MAX_PMIDS:
        raise ValidationError(f"Give between 1 and {MAX_PMIDS:,} PMIDs.")
    if not all(0 < pmid <= LARGEST_PMID for pmid in unique):
        raise ValidationError("A PMID is a positive number of at most nine digits.")
    return unique


def _checked_query(query: str) -> str:
    if not query.strip():
        raise ValidationError("Type a PubMed search.")
    return storable(query.strip())


@step()
def search(run: Run, query: str) -> None:
    try:
        with turns.waiting():
            pmids = _ncbi().search(query)
    except Refused as refusal:
        raise JobError(str(refusal)) from refusal
    if not pmids:
        run.report(Problem(None, "", "PubMed has no article for this search.", "warning"))
    run.count(input_total=len(pmids))
    run.add([fetch.chunk(pmids)])


@step()
def fetch(run: Run, pmids: list[int]) -> None:
    """PMIDs that a failing service didn't deliver fail the job, and a retry asks for just those."""
    wanted, failed = run.cursor.get("left", pmids), []
    for start in range(0, len(wanted), BATCH_PMIDS):
        batch = wanted[start : start + BATCH_PMIDS]
        items = _fetch_batch(run, batch)
        unreachable = [int(item.document_id) for item in items if isinstance(item, Unreachable)]
        failed += unreachable
        run.cursor["left"] = failed + wanted[start + BATCH_PMIDS :]
        run.count(input_done=len(batch) - len(unreachable))
        take_in(run, items)
        if len(unreachable) == len(batch):
            break
    if failed:
        left = len(run.cursor["left"])
        raise JobError(f"NCBI is not answering, and {left:,} of the PMIDs are still to come. Retry later.")


def _fetch_batch(run: Run, pmids: list[int]) -> list[Item]:
    here = set(run.collection.articles.filter(pmid__in=pmids).values_list("pmid", flat=True))
    with turns.waiting():
        items = list(_ncbi().fetch(pmid for pmid in pmids if pmid not in here))
    settled = sum(isinstance(item, Record | Unreachable) for item in items)
    run.count(duplicates=len(here), missing=len(pmids) - len(here) - settled)
    return items + [Problem(None, str(pmid), HERE_ALREADY, "note") for pmid in pmids if pmid in here]
