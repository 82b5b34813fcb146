"""Micro-averaged counts, as the BioCreative V scorer makes them."""

from collections.abc import Hashable, Iterable, Sequence, Set
from typing import NamedTuple

import numpy as np

from cid_model.documents import Document, RelationType

Triple = tuple[str, str, str]  # Article, chemical, disease.


class Counts(NamedTuple):
    tp: int
    fp: int
    fn: int

    @property
    def precision(self) -> float:
        return self.tp / max(self.tp + self.fp, 1)

    @property
    def recall(self) -> float:
        return self.tp / max(self.tp + self.fn, 1)

    @property
    def f1(self) -> float:
        return 2 * self.tp / max(2 * self.tp + self.fp + self.fn, 1)


def count(gold: Set[Hashable], predicted: Set[Hashable]) -> Counts:
    hits = len(gold & predicted)
    return Counts(hits, len(predicted) - hits, len(gold) - hits)


def triples(documents: Iterable[Document], kind: RelationType = RelationType.CID) -> set[Triple]:
    return {(d.id, r.chemical, r.disease) for d in documents for r in d.relations if r.type == kind}


def f1_interval(articles: Sequence[str], gold: Set[Triple], predicted: Set[Triple]) -> tuple[float, float]:
    """A 95% interval from 2,000 bootstrap samples of the articles."""
    rows = {article: row for row, article in enumerate(articles)}
    table = np.zeros((len(articles), 3))
    for column, group in enumerate((gold & predicted, predicted - gold, gold - predicted)):
        for article, _, _ in group:
            table[rows[article], column] += 1
    samples = np.random.default_rng(0).integers(len(articles), size=(2000, len(articles)))
    low, high = np.percentile([Counts(*table[sample].sum(0)).f1 for sample in samples], [2.5, 97.5])
    return float(low), float(high)
