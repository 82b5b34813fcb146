"""What each part of the relation model is worth, for a twin: a bundle that has not trained on the dev sets.

python -m benchmarks.model_parts CORPORA runs/default-stages/relations-dev
"""

import sys
from pathlib import Path

import numpy as np
import torch
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import average_precision_score

from cid_model.evaluation.scores import count, triples
from cid_model.extractor import load_extractor
from cid_model.knowledge.evidence import Knowledge
from cid_model.relations.hypernyms import RULES
from cid_model.training.calibration import all_opinions, predicted_at
from cid_model.training.corpora import Corpora
from cid_model.training.examples import annotated, build_examples
from cid_model.training.reading import read_opinions

OPINIONS = ("reader", "profile", "precedent", "veto")
READER_PARTS = {
    "marks on mentions": ["marks.0", "marks.1", "marks.2"],
    "words between two mentions": ["between"],
    "link scores": ["link_score"],
    "mention counts and positions": ["features"],
    "rivalry": ["text_rivalry.update", "knowledge_rivalry.update"],
    "attention over evidence": ["attention.query"],
}


def silence(module, arguments, output):
    return torch.zeros_like(output)


def main(folder: str, bundle: str) -> None:
    extractor = load_extractor(Path(bundle), "cpu")
    corpora = Corpora(Path(folder), extractor.mesh)
    documents, knowledge = corpora.cdr("dev"), Knowledge(corpora.ctd)
    cdr, modern = (
        build_examples(articles, annotated, extractor.tokenizer, knowledge, extractor.mesh)
        for articles in (documents, corpora.tuning)
    )
    labels = np.concatenate([example.targets[:, 0] for example in cdr + modern])
    size = sum(len(example.targets) for example in cdr)

    def precision(logits: np.ndarray, rows: slice) -> str:
        return f"{average_precision_score(labels[rows], logits[rows]):.1%}"

    print("average precision with CTD (CDR dev, ChemDisGene), then without")
    opinions = all_opinions(extractor, cdr + modern, knowledge)
    for chosen in ([1], [2], [0], [0, 2], [0, 1, 2], [0, 1, 2, 3]):
        views = (opinions[:, view, chosen] for view in (0, 1))
        sums = [LogisticRegression(C=100).fit(view, labels).decision_function(view) for view in views]
        figures = (precision(logits, rows) for logits in sums for rows in (slice(size), slice(size, None)))
        print(" + ".join(OPINIONS[index] for index in chosen), *figures)

    for part, modules in READER_PARTS.items():
        hooks = [extractor.network.get_submodule(name).register_forward_hook(silence) for name in modules]
        logits = read_opinions(extractor.network, cdr, "cpu")
        print(f"reader on CDR dev without {part}", *(precision(logits[:, v, 0], slice(size)) for v in (0, 1)))
        for hook in hooks:
            hook.remove()

    predictions = extractor.predict(documents, knowledge)
    for rule in RULES:
        predicted = predicted_at(extractor.threshold, rule, documents, predictions, extractor.mesh)
        print(f"hypernym rule {rule}: F1 {count(triples(documents), predicted).f1:.1%}")


if __name__ == "__main__":
    main(*sys.argv[1:])
