"""A curator's corrections. Candidates follow at once, and a worker rescores the article."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace

from django.core.exceptions import ValidationError
from django.db import IntegrityError, transaction

from cid_model.documents import CHEMICAL, DISEASE, Document, Mention
from cid_model.formats import limits
from cid_model.formats.identifiers import concept_id
from cid_model.knowledge.mesh import MESH_ID, Mesh
from cid_model.relations.candidates import entities
from curator.accounts.models import User
from curator.corpus import mentions
from curator.corpus.models import LARGEST_PMID, Article, mention_rows
from curator.errors import Conflict
from curator.extraction.candidates import as_given, lock_articles, planned_rows, store_rows
from curator.extraction.models import Candidate
from curator.extraction.scoring import score
from curator.jobs.models import Job
from curator.jobs.submit import submit
from curator.knowledge.models import TeamRelation
from curator.knowledge.status import Pair, pair_knowledge
from curator.knowledge.team import rekey
from curator.knowledge.vocabulary import current_mesh

MOST_IDS = 20
_OMIM_ID = re.compile(r"OMIM:[0-9]{6}")


def add_mention(
    article: Article,
    user: User,
    start: int,
    end: int,
    type: str,
    ids: Sequence[str],
    version: int | None = None,
    everywhere: bool = False,
) -> Article:
    """`version` is the article's as the curator saw it. Offsets are code points."""
    return _edit(
        article,
        user,
        version,
        lambda d, mesh: mentions.added(d, start, end, type, _ids(d, type, ids, mesh), everywhere),
    )


def change_mention(
    article: Article,
    user: User,
    index: int,
    type: str,
    ids: Sequence[str],
    version: int | None = None,
    everywhere: bool = False,
) -> Article:
    return _edit(
        article,
        user,
        version,
        lambda d, mesh: mentions.changed(d, index, type, _ids(d, type, ids, mesh), everywhere),
    )


def remove_mention(
    article: Article, user: User, index: int, version: int | None = None, everywhere: bool = False
) -> Article:
    return _edit(article, user, version, lambda document, _: mentions.removed(document, index, everywhere))


@transaction.atomic
def set_pmid(article: Article, user: User, pmid: int) -> Article:
    """Rescoring matters here too: only now can the article's own CTD rows be left out."""
    if not 0 < pmid <= LARGEST_PMID:
        raise ValidationError("A PMID is a positive number of at most nine digits.")
    [article] = lock_articles([article.pk])
    if article.pmid == pmid:
        return article
    if article.collection.is_demo:
        raise ValidationError("The demo's articles are invented, so they can't have a PMID.")
    accepted = TeamRelation.objects.filter(collection=article.collection_id, paper=article.paper)
    article.pmid = pmid
    try:
        with transaction.atomic():
            article.save(update_fields=["pmid"])
    except IntegrityError as error:
        raise ValidationError(f"Another article of this collection has PMID {pmid}.") from error
    rekey(accepted, paper=pmid)
    return _changed(article, user, current_mesh())


@transaction.atomic
def add_pair(article: Article, user: User, chemical_id: str, disease_id: str) -> Candidate:
    """The candidate for a pair that the model or the tagger missed. Adding it decides nothing."""
    [article] = lock_articles([article.pk])
    mesh, document = current_mesh(), article.document
    chemical, disease = (
        _ids(document, CHEMICAL, [chemical_id], mesh),
        _ids(document, DISEASE, [disease_id], mesh),
    )
    if not (chemical and disease):
        raise ValidationError("A pair needs a chemical and a disease.")
    _sync(article, mesh, extra=[(chemical[0], disease[0])])
    pair = article.candidates.filter(chemical_id=chemical[0], disease_id=disease[0])
    pair.filter(added_by=None).update(added_by=user)
    return pair.get()


@transaction.atomic
def _edit(
    article: Article, user: User, version: int | None, change: Callable[[Document, Mesh], list[Mention]]
) -> Article:
    [article] = lock_articles([article.pk])
    if version is not None and version != article.version:
        raise Conflict("This article's mentions have changed since you opened it. Reload the page.")
    mesh, document = current_mesh(), article.document
    edited = replace(document, mentions=tuple(change(document, mesh)))
    if len(edited.mentions) > limits.MAX_MENTIONS:
        raise ValidationError(f"An article has at most {limits.MAX_MENTIONS:,} mentions.")
    if cause := limits.excess_pairs(edited):
        raise ValidationError(cause)
    article.mention_rows = mention_rows(edited.mentions)
    return _changed(article, user, mesh)


def _changed(article: Article, user: User, mesh: Mesh) -> Article:
    article.version += 1
    article.scored_with = ""  # If the job fails, the collection offers a rescore.
    article.save(update_fields=["mention_rows", "version", "scored_with"])
    _sync(article, mesh)
    submit(Job.Kind.EDIT, f"Rescore {article}", article.collection, user, score.chunk([article.pk]), total=1)
    return article


def _sync(article: Article, mesh: Mesh, extra: Sequence[Pair] = ()) -> None:
    """Statuses are looked up pair by pair, because the site keeps no release in memory."""
    planned = planned_rows([article], mesh, lambda *_: "", {}, extra)
    pairs = [(row.chemical_mesh, row.disease_mesh) for _, row in planned]
    known = pair_knowledge(article.collection, pairs, article.paper)
    statuses = [str(known[pair].status or "") for pair in pairs]
    store_rows(
        [article],
        [(was, row._replace(ctd_status=s)) for (was, row), s in zip(planned, statuses, strict=True)],
    )


def _ids(document: Document, type: str, given: Sequence[str], mesh: Mesh) -> tuple[str, ...]:
    """Concepts that the article or MeSH knows, or OMIM's, under the IDs that the article uses for them."""
    if len(given) > MOST_IDS:
        raise ValidationError(f"A mention has at most {MOST_IDS} IDs.")
    among = entities(document, mesh)[type == DISEASE]
    in_article = {entity.id for entity in among}
    ids = tuple(dict.fromkeys(as_given(c, among, mesh) for c in map(concept_id, given) if c))
    for concept in ids:
        if concept in in_article or (type == DISEASE and _OMIM_ID.fullmatch(concept)):
            continue
        if not (MESH_ID.fullmatch(concept) and concept in mesh):
            raise ValidationError(
                f"{concept[:64]!r} is not in the MeSH vocabulary. Choose a concept from the list."
            )
        if mesh.type(concept) not in (type, ""):
            raise ValidationError(f"{mesh.name(concept)} is not a {type.lower()}.")
    return ids
