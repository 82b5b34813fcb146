"""What is chosen on the dev sets: calibration, the hypernym rule and the threshold."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from scipy.linalg import block_diag
from scipy.special import expit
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
from cid_model.relations.hypernyms import set_aside
from cid_model.training.examples import UNKNOWN, Example, Floats, annotated, build_examples
from cid_model.training.reading import load_reader, read_opinions
from cid_model.training.workspace import Workspace

THRESHOLDS = np.arange(0.2, 0.605, 0.01).round(2).tolist()
SMOOTHING = 7  # Neighbouring thresholds averaged, since the F1 of one is noisy.
MATCHED = 500  # Unlabelled abstracts on which the final model is matched to its twin.
CHOICES = ("zheng", "gu", "gu-stronger")


def _opinions(work: Workspace, bundle: Path, examples: Sequence[Example]) -> Floats:
    return read_opinions(load_reader(work, bundle.name), examples, work.device)


def _weights(opinions: Floats, targets: Floats) -> list[list[float]]:
    """How far each score trusts the reader and the profile. Targets [pairs, 3] are chances, or UNKNOWN."""
    models = []
    for rows, chances in zip(opinions.transpose(1, 0, 2), targets.T, strict=True):
        known = ~np.isnan(chances)
        # Each pair counts as a yes by its chance, and as a no by the rest.
        labels, shares = np.repeat([1, 0], known.sum()), np.concatenate([chances[known], 1 - chances[known]])
        models.append(LogisticRegression(C=100).fit(np.tile(rows[known], (2, 1)), labels, shares))
    weights = np.column_stack([block_diag(*(m.coef_ for m in models)), [m.intercept_[0] for m in models]])
    return [[round(float(weight), 4) for weight in row] for row in weights]


def _dev_weights(work: Workspace, bundle: Path, knowledge: Knowledge) -> list[list[float]]:
    cdr, modern = (
        build_examples(documents, annotated, work.tokenizer, knowledge, work.corpora.mesh)
        for documents in (work.corpora.cdr("dev"), work.corpora.tuning)
    )
    for example in cdr:
        example.targets[:, 1] = UNKNOWN  # CDR lists no cures.
    targets = np.concatenate([example.targets for example in cdr + modern])
    return _weights(_opinions(work, bundle, cdr + modern), targets[:, [0, 0, 1]])


def _final_weights(
    work: Workspace, twin: Path, final: Path, examples: Sequence[Example]
) -> list[list[float]]:
    """No labels are left to check the final model on, so it is made as sure of itself as its twin is."""
    weights, opinions = np.array(read_manifest(twin).config["calibration"]), _opinions(work, twin, examples)
    scores = expit(opinions.reshape(len(opinions), -1) @ weights[:, :-1].T + weights[:, -1])
    return _weights(_opinions(work, final, examples), scores)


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


def calibrate(work: Workspace, dev_bundle: Path, final_bundle: Path, unlabelled: Sequence[Example]) -> None:
    """The final model has trained on the dev set, so it takes the dev model's choices."""
    mesh, documents, knowledge = work.corpora.mesh, work.corpora.cdr("dev"), Knowledge(work.corpora.ctd)
    gold, new = triples(documents), new_to_ctd(documents, knowledge, mesh)
    calibration = _dev_weights(work, dev_bundle, knowledge)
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
    calibration = _final_weights(work, dev_bundle, final_bundle, unlabelled[-MATCHED:])
    _amend(final_bundle, threshold, calibration=calibration, hypernyms=rule)
    for bundle in (dev_bundle, final_bundle):
        write_manifest(bundle, replace(read_manifest(bundle), figures=figures))


def _amend(bundle: Path, threshold: float = 0.5, **config: object) -> None:
    manifest = read_manifest(bundle)
    write_manifest(bundle, replace(manifest, threshold=threshold, config=manifest.config | config))
