"""The figures that the papers' tables give, beside the project's usual ones."""

from collections.abc import Hashable, Mapping, Sequence, Set
from typing import Any

from cid_model.documents import Document
from cid_model.evaluation.report import by_triple, report
from cid_model.evaluation.scores import count, triples
from cid_model.knowledge.evidence import Knowledge
from cid_model.knowledge.mesh import Mesh
from cid_model.predictions import Prediction


def table_row(gold: Set[Hashable], predicted: Set[Hashable]) -> dict[str, float]:
    counts = count(gold, predicted)
    return counts._asdict() | {
        name: round(getattr(counts, name), 4) for name in ("precision", "recall", "f1")
    }


def paper_figures(
    documents: Sequence[Document],
    predictions: Sequence[Sequence[Prediction]],
    knowledge: Knowledge,
    mesh: Mesh,
) -> dict[str, Any]:
    pairs, gold = by_triple(documents, predictions), triples(documents)
    if not pairs:
        raise ValueError("The test file has no article with a linked chemical and a linked disease.")
    predicted = {triple for triple, pair in pairs.items() if pair.predicted}
    within = {triple for triple, pair in pairs.items() if pair.same_sentence}
    figures: dict[str, Any] = table_row(gold, predicted) | report(documents, predictions, knowledge, mesh)
    if not knowledge:
        del figures["recall_new"], figures["recall_known"]
    return figures | {
        "within_sentences": table_row(gold & within, predicted & within),
        "across_sentences": table_row(gold - within, predicted - within),
    }


def print_rows(figures: Mapping[str, Any], path: str = "") -> None:
    """One line for each table row in a manifest's figures."""
    if "tp" in figures:
        counts = "TP {tp:4}  FP {fp:4}  FN {fn:4}  P {precision:.1%}  R {recall:.1%}  F1 {f1:.1%}".format(
            **figures
        )
        new = f"  R of new relations {figures['recall_new']:.1%}" if "recall_new" in figures else ""
        print(f"{path:47}{counts}{new}")
    for name, value in figures.items():
        if isinstance(value, dict):
            print_rows(value, f"{path} {name.replace('_', ' ')}".strip())
