"""How well an annotator finds an article's concepts from its title and abstract alone."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import replace

from cid_model.documents import CHEMICAL, DISEASE, Document, RelationType
from cid_model.evaluation.scores import count, f1_interval
from cid_model.knowledge.mesh import MESH_ID, Mesh

Annotate = Callable[[Sequence[Document]], list[Document]]


def todays_ids(document: Document, mesh: Mesh) -> dict[tuple[str, str], str]:
    """Today's ID for each (type, ID) of the article's chemicals and diseases. Only MeSH IDs count."""
    names: defaultdict[tuple[str, str], list[str]] = defaultdict(list)
    for mention in document.mentions:
        for id in mention.ids:
            if mention.type in (CHEMICAL, DISEASE) and MESH_ID.fullmatch(id):
                names[mention.type, id] += [mention.text] if len(mention.ids) == 1 else []
    return {(type, id): mesh.current(id, found) for (type, id), found in names.items()}


def concepts(documents: Iterable[Document], mesh: Mesh) -> set[tuple[str, str, str]]:
    """(Article, type, today's ID) of every concept."""
    return {(d.id, type, id) for d in documents for (type, _), id in todays_ids(d, mesh).items()}


def concept_figures(
    annotate: Annotate, gold: Sequence[Document], mesh: Mesh, training: Collection[Document] = ()
) -> dict[str, dict[str, float]]:
    """Micro-averaged percentages by type, and the share of CID relations with both ends found.

    A concept is unseen when no article of `training` has it.
    """
    expected = concepts(gold, mesh)
    found = concepts(annotate([replace(document, mentions=(), relations=()) for document in gold]), mesh)
    seen = {id for _, _, id in concepts(training, mesh)}
    figures = {}
    for type in (CHEMICAL, DISEASE):
        wanted, got = ({concept for concept in group if concept[1] == type} for group in (expected, found))
        unseen = {concept for concept in wanted if concept[2] not in seen}
        counts = count(wanted, got)
        low, high = f1_interval([document.id for document in gold], wanted, got)
        shares = {"precision": counts.precision, "recall": counts.recall, "f1": counts.f1}
        shares |= {"f1_low": low, "f1_high": high, "unseen_recall": count(unseen, got).recall}
        figures[type] = {name: round(100 * share, 1) for name, share in shares.items()}
        figures[type] |= {"concepts": len(wanted), "unseen": len(unseen)}
    reached = []
    for document in gold:
        today = todays_ids(document, mesh)
        for relation in document.relations:
            if relation.type == RelationType.CID:
                ends = ((CHEMICAL, relation.chemical), (DISEASE, relation.disease))
                reached.append(all((document.id, end[0], today.get(end, end[1])) in found for end in ends))
    figures["relations"] = {
        "count": len(reached),
        "both_ends": round(100 * sum(reached) / max(len(reached), 1), 1),
    }
    return figures
