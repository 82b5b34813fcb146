"""One article as arrays for the relation network."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from tokenizers import Encoding, Tokenizer

from cid_model import sentences
from cid_model.documents import Document, Mention
from cid_model.knowledge.evidence import MARKER, THERAPEUTIC, ArticleEvidence
from cid_model.knowledge.mesh import Mesh
from cid_model.relations.candidates import Entity, entities
from cid_model.relations.hypernyms import narrower

SLOTS = 16  # Entities of one kind that the encoder can tell apart by their mark alone.
TOXICITY = "D064420"  # Nearly every toxicity paper mentions it, and curators nearly never use it.
MOST_MENTIONS = 1000  # Of one kind. Past it all are read but not all paired, as pairings grow by the square.
COUNTS = 9  # The columns of `count_evidence`.

Ints = NDArray[np.int32]
Floats = NDArray[np.float32]


@dataclass(slots=True)
class ArticleInput:
    """Entities are numbered chemicals first. Pairs run over diseases within chemicals."""

    chemicals: list[Entity]
    diseases: list[Entity]
    sentences: list[tuple[int, int]]
    tokens: Ints  # [length, 4]: word piece, place in a mention, entity slot, in the title
    mentions: Ints  # [mentions, 4]: entity, first token, last token, sentence; sorted by entity
    concepts: Ints  # [entities, 4]: tree depth, supplementary, toxicity, shortest name
    hierarchy: Ints  # [edges, 2]: a general entity and a more specific one

    @property
    def pairs(self) -> list[tuple[Entity, Entity]]:
        return [(chemical, disease) for chemical in self.chemicals for disease in self.diseases]


def prepare(documents: Sequence[Document], tokenizer: Tokenizer, mesh: Mesh) -> list[ArticleInput | None]:
    """None stands for an article without a candidate."""
    found = [entities(document, mesh) for document in documents]
    encodings = iter(
        tokenizer.encode_batch([d.text for d, ends in zip(documents, found, strict=True) if all(ends)])
    )
    return [
        _article(document, chemicals, diseases, next(encodings), mesh) if chemicals and diseases else None
        for document, (chemicals, diseases) in zip(documents, found, strict=True)
    ]


def _token_span(encoding: Encoding, mention: Mention) -> tuple[int, int]:
    first, last = encoding.char_to_token(mention.start), encoding.char_to_token(mention.end - 1)
    if first is None or last is None:
        # An end lies on a space or on a character that the tokenizer drops.
        ends = [end for _, end in encoding.offsets[:-1]]
        first = bisect_right(ends, mention.start)
        last = max(first, bisect_right(ends, mention.end) - 1)
    return first, last


def _article(
    document: Document, chemicals: list[Entity], diseases: list[Entity], encoding: Encoding, mesh: Mesh
) -> ArticleInput:
    spans = sentences.split(document)
    starts = [start for start, _ in spans]
    tokens = np.zeros((len(encoding), 4), np.int32)
    tokens[:, 0] = encoding.ids
    tokens[: encoding.char_to_token(len(document.title) + 1), 3] = 1
    mentions, concepts, hierarchy = [], [], []
    marks: dict[int, tuple[int, int]] = {}
    for kind, (group, offset) in enumerate(((chemicals, 0), (diseases, len(chemicals)))):
        step = 1 + sum([len(entity.mentions) for entity in group]) // MOST_MENTIONS
        for rank, entity in enumerate(group):
            slot = 1 + kind * SLOTS + rank % SLOTS
            for number, mention in enumerate(entity.mentions):
                first, last = _token_span(encoding, mention)
                if number % step == 0:
                    mentions.append((offset + rank, first, last, bisect_right(starts, mention.start) - 1))
                for token in range(first, last + 1):
                    marks[token] = 2 * kind + 1 + (token > first), slot
            depth = mesh.depth(entity.current)
            shortest = min([mention.end - mention.start for mention in entity.mentions])
            concepts.append((depth, entity.current.startswith("C"), entity.current == TOXICITY, shortest))
        numbers = {entity.id: offset + rank for rank, entity in enumerate(group)}
        for general, specific in narrower(group, mesh).items():
            hierarchy += [(numbers[general], numbers[other]) for other in specific]
    tokens[list(marks), 1:3] = list(marks.values())
    return ArticleInput(
        chemicals,
        diseases,
        spans,
        tokens,
        np.array(mentions, np.int32),
        np.array(concepts, np.int32),
        np.array(hierarchy, np.int32).reshape(-1, 2),
    )


def count_evidence(articles: Sequence[ArticleInput], views: Sequence[ArticleEvidence], mesh: Mesh) -> Ints:
    """Papers for each pair, [pairs, COUNTS].

    The pair as cause and as cure; the same for broader and narrower diseases; a broader or narrower
    chemical as cause; then all citations of the chemical, and of the disease, as cause and as cure.
    """
    return np.concatenate(
        [_counts(article, view, mesh) for article, view in zip(articles, views, strict=True)]
    )


def _counts(article: ArticleInput, evidence: ArticleEvidence, mesh: Mesh) -> Ints:
    if not evidence.size:
        return np.zeros((len(article.chemicals) * len(article.diseases), COUNTS), np.int32)

    def describe(entity: Entity) -> tuple[str, frozenset[str], int, int]:
        concept = entity.current
        totals = evidence.total(concept, MARKER), evidence.total(concept, THERAPEUTIC)
        return concept, mesh.relatives(concept), *totals

    among, diseases = evidence.papers_among, [describe(disease) for disease in article.diseases]
    cells: list[int] = []
    for chemical, related_chemicals, causes, cures in map(describe, article.chemicals):
        for disease, related_diseases, caused, cured in diseases:
            cells += (
                evidence.papers(chemical, disease, MARKER),
                evidence.papers(chemical, disease, THERAPEUTIC),
                among(chemical, related_diseases, MARKER),
                among(chemical, related_diseases, THERAPEUTIC),
                among(disease, related_chemicals, MARKER),
                causes, cures, caused, cured,
            )  # fmt: skip
    return np.array(cells, np.int32).reshape(-1, COUNTS)
