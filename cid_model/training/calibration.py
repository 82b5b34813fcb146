"""What is chosen on the dev sets: calibration, the hypernym rule and the threshold."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch
from scipy.linalg import block_diag
from sklearn.linear_model import LogisticRegression

from cid_model.bundle import read_manifest, write_manifest
from cid_model.documents import Document
from cid_model.evaluation.report import by_triple, new_to_ctd, report
from cid_model.evaluation.scores import Triple, count, triples
from cid_model.extractor import load_extractor
from cid_model.knowledge.evidence import Knowledge
from cid_model.knowledge.mesh import Mesh
from cid_model.predictions import Prediction
from cid_model.relations.candidates import entities
from cid_model.relations.extractor import KnowledgeAttentionExtractor
from cid_model.relations.hypernyms import set_aside
from cid_model.relations.inputs import Floats
from cid_model.relations.precedent import with_precedent
from cid_model.training.examples import UNKNOWN, Example, annotated, build_examples
from cid_model.training.precedent import precedent_logits
from cid_model.training.reading import read_opinions
from cid_model.training.workspace import Workspace

THRESHOLDS = np.arange(0.2, 0.605, 0.01).round(2).tolist()
SMOOTHING = 7  # Neighbouring thresholds averaged, since the F1 of one is noisy.
CHOICES = ("zheng", "gu", "gu-stronger")


def all_opinions(
    extractor: KnowledgeAttentionExtractor, examples: Sequence[Example], knowledge: Knowledge
) -> Floats:
    assert extractor.precedent
    precedent = precedent_logits(extractor.precedent, examples, knowledge, extractor.mesh, extractor.device)
    opinions = read_opinions(extractor.network, examples, extractor.device)
    return with_precedent(torch.from_numpy(opinions), torch.from_numpy(precedent)).numpy()


def _weights(work: Workspace, twin: Path, knowledge: Knowledge) -> list[list[float]]:
    """How far each score trusts each opinion."""
    cdr, modern = (
        build_examples(documents, annotated, work.tokenizer, knowledge, work.corpora.mesh)
        for documents in (work.corpora.cdr("dev"), work.corpora.tuning)
    )
    for example in cdr:
        example.targets[:, 1] = UNKNOWN  # CDR lists no cures.
    targets = np.concatenate([example.targets for example in cdr + modern])[:, [0, 0, 1]]
    extractor = KnowledgeAttentionExtractor(twin, read_manifest(twin), work.device, work.corpora.mesh)
    opinions = all_opinions(extractor, cdr + modern, knowledge)
    models = [
        LogisticRegression(C=100).fit(rows[~np.isnan(labels)], labels[~np.isnan(labels)])
        for rows, labels in zip(opinions.transpose(1, 0, 2), targets.T, strict=True)
    ]
    weights = np.column_stack([block_diag(*(m.coef_ for m in models)), [m.intercept_[0] for m in models]])
    return [[round(float(weight), 4) for weight in row] for row in weights]


def predicted_at(
    threshold: float,
    rule: str,
    documents: Sequence[Document],
    predictions: list[list[Prediction]],
    mesh: Mesh,
) -> set[Triple]:
    chosen = [
        [replace(pair, predicted=True) for pair in pairs if pair.score >= threshold] for pairs in predictions
    ]
    for document, pairs in zip(documents, chosen, strict=True):
        set_aside(rule, document, *entities(document, mesh), pairs, mesh)
    return {triple for triple, pair in by_triple(documents, chosen).items() if pair.predicted}


def calibrate(work: Workspace, dev_bundle: Path, final_bundle: Path) -> None:
    """The final model has trained on the dev set, so it takes the dev model's choices."""
    mesh, documents, knowledge = work.corpora.mesh, work.corpora.cdr("dev"), Knowledge(work.corpora.ctd)
    gold, new = triples(documents), new_to_ctd(documents, knowledge, mesh)
    _amend(dev_bundle, calibration=[])
    calibration = _weights(work, dev_bundle, knowledge)
    _amend(dev_bundle, calibration=calibration, hypernyms="none")
    predictions = load_extractor(dev_bundle, work.device, mesh).predict(documents, knowledge)

    options: list[tuple[float, float, float, str]] = []
    for rule in CHOICES:
        outcomes = [predicted_at(threshold, rule, documents, predictions, mesh) for threshold in THRESHOLDS]
        f1 = np.convolve([count(gold, found).f1 for found in outcomes], np.ones(SMOOTHING), "same")
        # Curators came for the relations that CTD lacks, so their recall comes before F1.
        recall = [
            min(count(new, found).recall, work.config["calibration"]["least_new_recall"])
            for found in outcomes
        ]
        options += zip(recall, f1, THRESHOLDS, [rule] * len(THRESHOLDS), strict=True)
    _, _, threshold, rule = max(options)

    _amend(dev_bundle, threshold, calibration=calibration, hypernyms=rule)
    extractor = load_extractor(dev_bundle, work.device, mesh)
    figures = {
        f"CDR dev, trained without it, {name}": report(
            documents, extractor.predict(documents, given), knowledge, mesh
        )
        for name, given in (("with CTD", knowledge), ("no CTD", None))
    }
    _amend(final_bundle, threshold, calibration=calibration, hypernyms=rule)
    for bundle in (dev_bundle, final_bundle):
        write_manifest(bundle, replace(read_manifest(bundle), figures=figures))


def _amend(bundle: Path, threshold: float = 0.5, **config: object) -> None:
    manifest = read_manifest(bundle)
    write_manifest(bundle, replace(manifest, threshold=threshold, config=manifest.config | config))
