"""What every source of articles ends in: store a batch, report on it, and queue it for scoring."""

from collections.abc import Iterable, Iterator, Sequence

from cid_model.formats import Problem, Record, Refused
from curator.corpus.storing import store_records
from curator.extraction.scoring import scoring_chunks
from curator.jobs.run import Run

BATCH_ITEMS = 500
BATCH_CHARACTERS = 2_000_000
Item = Record | Problem


def in_batches(items: Iterable[Item]) -> Iterator[list[Item]]:
    """When a file breaks off, what came before the break is still given."""
    batch: list[Item] = []
    size = 0
    try:
        for item in items:
            batch.append(item)
            size += len(item.document.abstract) if isinstance(item, Record) else 0
            if len(batch) >= BATCH_ITEMS or size >= BATCH_CHARACTERS:
                yield batch
                batch, size = [], 0
    except Refused:
        if batch:
            yield batch
        raise
    if batch:
        yield batch


def take_in(run: Run, batch: Sequence[Item], file: str = "") -> None:
    with run.commit():
        stored = store_records(run.collection.pk, run.job.pk, [i for i in batch if isinstance(i, Record)])
        problems = [item for item in batch if isinstance(item, Problem)] + stored.problems
        for problem in sorted(problems, key=lambda problem: problem.line or 0):
            run.report(problem, file)
        run.count(total=len(stored.to_score), **stored.counts)
        run.add(scoring_chunks(stored.to_score))
