"""What each part of the relation model is worth on CDR dev, for a bundle that has not trained on it.

python -m benchmarks.model_parts CORPORA runs/default-stages/relations-dev
"""

import sys
from pathlib import Path

import numpy as np
import torch

from cid_model.evaluation.report import Ranking, by_triple
from cid_model.evaluation.scores import count, triples
from cid_model.extractor import load_extractor
from cid_model.knowledge.evidence import Knowledge
from cid_model.relations.hypernyms import RULES
from cid_model.training.calibration import predicted_at
from cid_model.training.corpora import Corpora

OUTPUTS = ("score", "text_score", "therapeutic_score")


def main(folder: str, bundle: str) -> None:
    extractor = load_extractor(Path(bundle), "cpu")
    corpora = Corpora(Path(folder), extractor.mesh)
    documents, knowledge = corpora.cdr("dev"), Knowledge(corpora.ctd)
    gold, fitted, single = triples(documents), extractor.calibration, torch.eye(7)
    # The calibration's rows choose which of the network's opinions come out as the three scores.
    for parts in (
        {"reader, with CTD": single[0], "profile, with CTD": single[1], "reader, no CTD": single[2]},
        {"both, with CTD": fitted[0], "both, no CTD": fitted[1], "profile, no CTD": single[3]},
    ):
        extractor.calibration = torch.stack(list(parts.values()))
        predictions = extractor.predict(documents, knowledge)
        pairs = by_triple(documents, predictions)
        for name, output in zip(parts, OUTPUTS, strict=True):
            ranking = Ranking.of({triple: getattr(pair, output) for triple, pair in pairs.items()}, gold)
            f1 = 2 * ranking.precision * ranking.recall / np.maximum(ranking.precision + ranking.recall, 1e-9)
            print(f"{name}: average precision {ranking.average_precision:.1%}, best F1 {f1.max():.1%}")
    for rule in RULES:
        predicted = predicted_at(extractor.threshold, rule, documents, predictions, extractor.mesh)
        print(f"hypernym rule {rule}: F1 {count(gold, predicted).f1:.1%}")


if __name__ == "__main__":
    main(*sys.argv[1:])
