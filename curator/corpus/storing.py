"""Documents into a collection. One that is there already is reported and left exactly as it is."""

import hashlib
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from cid_model.documents import Document
from cid_model.formats import Problem, Record
from curator.accounts.models import Collection
from curator.corpus.models import Article, mention_rows, relation_rows
from curator.corpus.search import with_dois
from curator.database import insert_rows, reserve_ids
from curator.jobs.models import OPEN, Job

DUPLICATE = "An identical duplicate of an article in this collection, whose mentions and decisions stay."
COLUMNS = (
    *("id", "pmid", "label", "doi", "title", "abstract", "journal", "year"),
    *("fingerprint", "mention_rows", "relation_rows"),
)


@dataclass
class Stored:
    to_score: list[int] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    counts: Counter[str] = field(default_factory=Counter)


class _Twin(NamedTuple):
    pk: int
    pmid: int | None
    doi: str
    fingerprint: str
    scored: bool
    job_id: int | None


def fingerprint(document: Document) -> str:
    return hashlib.blake2b(" ".join(document.text.split()).encode(), digest_size=16).hexdigest()


def store_records(collection_id: int, job_id: int, records: Sequence[Record]) -> Stored:
    """Call it in a transaction. It locks the collection, so two imports can't both find an article new."""
    Collection.objects.select_for_update(no_key=True).filter(pk=collection_id).values("pk").get()
    prints = [fingerprint(record.document) for record in records]
    twins = _Twins(collection_id, [record.document for record in records], prints)
    keys = iter(reserve_ids(Article, len(records)))
    under_way = set(Job.objects.filter(state__in=OPEN).values_list("pk", flat=True))
    stored, rows = Stored(), []
    for (line, document), text in zip(records, prints, strict=True):
        pmid = document.pmid
        twin = twins.find(pmid, document.doi, text)
        if twin is None:
            pk = next(keys)
            twins.add(_Twin(pk, pmid, document.doi, text, False, job_id))
            given = (
                document.id,
                document.doi,
                document.title,
                document.abstract,
                document.journal,
                document.year,
            )
            rows.append(
                (pk, pmid, *given, text, mention_rows(document.mentions), relation_rows(document.relations))
            )
            stored.to_score.append(pk)
            stored.counts["mentions"] += len(document.mentions)
            stored.counts["relations"] += len(document.relations)
            continue
        kind, problem = _explain(line, document, text, twin)
        stored.counts[kind] += 1
        stored.problems.append(problem)
        if not twin.scored and twin.job_id not in under_way:  # Its own job was cancelled or failed.
            stored.to_score.append(twin.pk)
    stored.counts["articles"] = len(rows)
    stored.to_score = list(dict.fromkeys(stored.to_score))
    insert_rows(Article, COLUMNS, rows, collection_id=collection_id, job_id=job_id)
    return stored


def _explain(line: int | None, document: Document, text: str, twin: _Twin) -> tuple[str, Problem]:
    if document.pmid and not twin.pmid:
        message = f"A duplicate of article {twin.pk}, which has no PMID yet. Give it this one on its page."
        return "duplicates", Problem(line, document.id, message, "warning")
    if twin.fingerprint == text:
        return "duplicates", Problem(line, document.id, DUPLICATE, "note")
    key = "PMID" if document.pmid else "DOI"
    message = f"A conflict: the collection has an article with this {key} and other text. Not merged."
    return "conflicts", Problem(line, document.id, message)


class _Twins:
    """The articles that a batch may repeat. DOI and text decide only where one of two has no PMID."""

    def __init__(self, collection_id: int, documents: list[Document], prints: list[str]) -> None:
        self._known: dict[object, _Twin] = {}
        articles = Article.objects.filter(collection_id=collection_id)
        unnumbered = [text for document, text in zip(documents, prints, strict=True) if not document.pmid]
        for matches in (
            articles.filter(pmid__in=[pmid for document in documents if (pmid := document.pmid)]),
            articles.filter(pmid=None, fingerprint__in=prints),
            articles.filter(fingerprint__in=unnumbered),
            with_dois(articles, [document.doi.lower() for document in documents if document.doi]),
        ):
            for row in matches.values_list(*_Twin._fields):
                self.add(_Twin(*row))

    def add(self, twin: _Twin) -> None:
        numbered = twin.pmid is not None
        if numbered:
            self._known[twin.pmid] = twin
        self._known[numbered, "text", twin.fingerprint] = twin
        if twin.doi:
            self._known[numbered, "doi", twin.doi.lower()] = twin

    def find(self, pmid: int | None, doi: str, text: str) -> _Twin | None:
        keys: list[object] = [pmid, (False, "text", text), (False, "doi", doi.lower())]
        if pmid is None:
            keys += [(True, "text", text), (True, "doi", doi.lower())]
        return next(filter(None, map(self._known.get, keys)), None)
