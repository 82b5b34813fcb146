"""Every figure that the model card gives for one set of predictions."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from cid_model.documents import Document, RelationType
from cid_model.evaluation.scores import Triple, count, f1_interval, triples
from cid_model.knowledge.evidence import MARKER, Knowledge
from cid_model.knowledge.mesh import Mesh
from cid_model.predictions import Prediction
from cid_model.relations.candidates import entities

BINS = 10


@dataclass(frozen=True)
class Ranking:
    """All candidates from the highest score down."""

    scores: NDArray[np.float64]
    correct: NDArray[np.bool_]
    relations: int  # All gold relations, with those that are no candidate.

    @classmethod
    def of(cls, scores: dict[Triple, float], gold: set[Triple]) -> "Ranking":
        order = sorted(scores, key=scores.__getitem__, reverse=True)
        return cls(np.array([scores[t] for t in order]), np.array([t in gold for t in order]), len(gold))

    @property
    def recall(self) -> NDArray[np.float64]:
        return np.cumsum(self.correct, dtype=np.float64) / max(self.relations, 1)

    @property
    def precision(self) -> NDArray[np.float64]:
        return np.cumsum(self.correct, dtype=np.float64) / np.arange(1.0, len(self.correct) + 1)

    @property
    def average_precision(self) -> float:
        return float(self.precision[self.correct].sum() / max(self.relations, 1))

    def share_to_read(self, recall: float) -> float:
        return min(float(np.searchsorted(self.recall, recall) + 1) / len(self.correct), 1.0)

    def bins(self) -> list[tuple[float, float, int]]:
        """Mean score, share correct and size, for each tenth of the score range that has candidates."""
        places = np.minimum(self.scores * BINS, BINS - 1).astype(int)
        groups = [places == place for place in np.unique(places)]
        return [(float(self.scores[g].mean()), float(self.correct[g].mean()), int(g.sum())) for g in groups]

    @property
    def calibration_error(self) -> float:
        return sum(abs(score - share) * size for score, share, size in self.bins()) / len(self.scores)


def by_triple(
    documents: Sequence[Document], predictions: Sequence[Sequence[Prediction]]
) -> dict[Triple, Prediction]:
    rows = zip(documents, predictions, strict=True)
    return {(document.id, pair.chemical, pair.disease): pair for document, pairs in rows for pair in pairs}


def new_to_ctd(documents: Sequence[Document], knowledge: Knowledge, mesh: Mesh) -> set[Triple]:
    """Gold relations that no other paper supports as marker/mechanism."""
    return {
        triple
        for document in documents
        for triple, (chemical, disease) in _todays_ends(document, mesh).items()
        if not knowledge.for_article(document.pmid).papers(chemical, disease, MARKER)
    }


def todays_triples(documents: Iterable[Document], mesh: Mesh) -> set[Triple]:
    """CID relations by today's IDs, for comparing a tagger's with those of an older corpus."""
    return {(document.id, *ends) for document in documents for ends in _todays_ends(document, mesh).values()}


def _todays_ends(document: Document, mesh: Mesh) -> dict[Triple, tuple[str, str]]:
    today = {entity.id: entity.current for group in entities(document, mesh) for entity in group}
    return {
        (article, chemical, disease): (today.get(chemical, chemical), today.get(disease, disease))
        for article, chemical, disease in triples([document])
    }


def report(
    documents: Sequence[Document],
    predictions: Sequence[Sequence[Prediction]],
    knowledge: Knowledge,
    mesh: Mesh,
) -> dict[str, float]:
    """Figures as fractions. `knowledge` only tells new relations from known ones."""
    pairs, gold = by_triple(documents, predictions), triples(documents)
    predicted = {triple for triple, pair in pairs.items() if pair.predicted}
    within = {triple for triple, pair in pairs.items() if pair.same_sentence}
    treats = {triple for triple, pair in pairs.items() if pair.probably_treats}
    ranking = Ranking.of({triple: pair.score for triple, pair in pairs.items()}, gold)
    counts, new = count(gold, predicted), new_to_ctd(documents, knowledge, mesh)
    low, high = f1_interval([document.id for document in documents], gold, predicted)
    figures = {
        "precision": counts.precision,
        "recall": counts.recall,
        "f1": counts.f1,
        "f1_low": low,
        "f1_high": high,
        "average_precision": ranking.average_precision,
        "f1_within_sentence": count(gold & within, predicted & within).f1,
        "f1_across_sentences": count(gold - within, predicted - within).f1,
        "recall_new": count(new, predicted).recall,
        "recall_known": count(gold - new, predicted).recall,
        "read_for_95_recall": ranking.share_to_read(0.95),
        "calibration_error": ranking.calibration_error,
    }
    if cures := triples(documents, RelationType.THERAPEUTIC):
        therapeutic = count(cures, treats)
        figures |= {"therapeutic_precision": therapeutic.precision, "therapeutic_recall": therapeutic.recall}
    return {name: round(value, 4) for name, value in figures.items()}
