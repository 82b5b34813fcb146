"""Candidate pairs as the network's input."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from cid_model.documents import CHEMICAL, DISEASE, RelationType
from cid_model.knowledge.evidence import INFERRED, MARKER, NULL, THERAPEUTIC, Knowledge
from cid_model.zheng.text import Article, Concept, marked
from cid_model.zheng.vocabulary import Vocabulary

RELATIONS = (MARKER, THERAPEUTIC, INFERRED, NULL)
NULL_ROW = RELATIONS.index(NULL)


@dataclass(frozen=True)
class Examples:
    """One entry a pair, in the order of each article's `pairs`, but for `sentences`."""

    sentences: list[NDArray[np.int32]]  # Each distinct sentence once. The first is padding.
    rows: list[NDArray[np.int32]]  # The article as this pair sees it, as indices into `sentences`.
    distances: NDArray[np.int64]  # Sentences between the nearest two mentions; 0 within one.
    labels: NDArray[np.int64]


def build_examples(articles: Sequence[Article], vocabulary: Vocabulary) -> Examples:
    """Pairs share a sentence wherever they mark it alike, so an unmarked one is encoded once an article."""
    sentences = [vocabulary.encode([])]
    rows, distances, labels = [], [], []
    for article in articles:
        gold = {(r.chemical, r.disease) for r in article.document.relations if r.type == RelationType.CID}
        known: dict[tuple[int, tuple[Concept, ...]], int] = {}
        for chemical, disease in article.pairs:
            candidates = (CHEMICAL, chemical.id), (DISEASE, disease.id)
            row = []
            for index, sentence in enumerate(article.sentences):
                present = tuple(concept for concept in candidates if index in article.places[concept])
                if (index, present) not in known:
                    known[index, present] = len(sentences)
                    sentences.append(vocabulary.encode(marked(sentence, present)))
                row.append(known[index, present])
            rows.append(np.array(row, np.int32))
            first, second = (article.places[concept] for concept in candidates)
            distances.append(min(abs(one - other) for one in first for other in second))
            labels.append((chemical.id, disease.id) in gold)
    return Examples(sentences, rows, np.array(distances, np.int64), np.array(labels, np.int64))


def count_papers(
    articles: Sequence[Article], knowledge: Knowledge | None, fed: Sequence[str], own_curation: bool = False
) -> NDArray[np.int64]:
    """CTD's papers, [pairs, 3], of the types in `fed`. `own_curation` is the paper's protocol."""
    counts = []
    for article in articles:
        evidence = (knowledge or Knowledge()).for_article(None if own_curation else article.document.pmid)
        for chemical, disease in article.pairs:
            counts += [
                evidence.papers(chemical.current, disease.current, kind) for kind in RELATIONS[:NULL_ROW]
            ]
    return np.array(counts, np.int64).reshape(-1, NULL_ROW) * np.isin(RELATIONS[:NULL_ROW], list(fed))


def relation_slots(papers: NDArray[np.int64]) -> NDArray[np.int64]:
    """[pairs, 4]: each relation in its own slot, and null wherever CTD doesn't have it."""
    present = np.pad(papers > 0, ((0, 0), (0, 1)))
    return np.where(present, np.arange(len(RELATIONS)), NULL_ROW)
