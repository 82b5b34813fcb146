"""Articles with their mentions and the team's relations, as PubTator or BioC."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, groupby
from operator import itemgetter

from cid_model.documents import Document, Relation, RelationType
from cid_model.formats import bioc_writer
from cid_model.formats.pubtator import format_document
from curator.corpus.documents import documents
from curator.corpus.models import Article
from curator.exports.selection import BATCH, Accepted, Selection
from curator.review.models import SETTLED, Outcome

_TYPES = {Outcome.THERAPEUTIC.value: RelationType.THERAPEUTIC}


def write_pubtator(selection: Selection, batches: Iterable[list[Accepted]]) -> Iterator[str]:
    return map(format_document, _accepted(selection, batches))


def write_bioc_xml(selection: Selection, batches: Iterable[list[Accepted]]) -> Iterator[str]:
    return bioc_writer.format_xml(_accepted(selection, batches))


def write_bioc_json(selection: Selection, batches: Iterable[list[Accepted]]) -> Iterator[str]:
    return bioc_writer.format_json(_accepted(selection, batches))


def write_training(selection: Selection, batches: Iterable[list[Accepted]]) -> Iterator[str]:
    """The score column is the label: 1 for accepted, 0 for rejected. Other pairs have no line."""
    for _ in batches:  # A snapshot records what passes through.
        pass
    settled = selection.collection.candidates.filter(outcome__gt="", outcome__in=SETTLED)
    rows = settled.order_by("article_id", "pk").values_list(
        "article_id", "chemical_id", "disease_id", "outcome"
    )
    relations = (
        (article, Relation(chemical, disease, _type(outcome), int(outcome != Outcome.REJECTED)))
        for article, chemical, disease, outcome in rows.iterator(BATCH)
    )
    yield from (format_document(d) for d in _with_relations(selection, relations) if d.relations)


def _type(outcome: str) -> RelationType:
    return _TYPES.get(outcome, RelationType.CID)


def _accepted(selection: Selection, batches: Iterable[list[Accepted]]) -> Iterator[Document]:
    rows = chain.from_iterable(batches)
    relations = ((r.article, Relation(r.chemical_id, r.disease_id, _type(r.outcome))) for r in rows)
    return (d for d in _with_relations(selection, relations) if d.relations or selection.is_whole)


def _with_relations(selection: Selection, relations: Iterable[tuple[int, Relation]]) -> Iterator[Document]:
    """Merge two streams in article order. The relations that the uploaded file claimed are dropped."""
    groups = ((pk, tuple(r for _, r in group)) for pk, group in groupby(relations, itemgetter(0)))
    owner, ahead = next(groups, (0, ()))
    for pk, document in documents(Article.objects.filter(collection=selection.collection)):
        own = ahead if pk == owner else ()
        if own:
            owner, ahead = next(groups, (0, ()))
        yield replace(document, id=document.id or f"article-{pk}", relations=own)
