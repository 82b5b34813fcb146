"""The model card's figures and plot.

python -m benchmarks.model_accuracy CORPORA [--split test] [--model DIR] [--tagger DIR] [--plot FILE]
"""

import argparse
import json
from dataclasses import replace
from pathlib import Path

from matplotlib.figure import Figure

from cid_model.commands import with_predictions
from cid_model.entities.annotator import Annotator
from cid_model.evaluation.concepts import concept_figures
from cid_model.evaluation.report import Ranking, by_triple, report, todays_triples
from cid_model.evaluation.scores import count, f1_interval, triples
from cid_model.extractor import load_extractor
from cid_model.knowledge.evidence import Knowledge
from cid_model.training.corpora import Corpora, held_out

COLOURS = ("#1f6f6b", "#b4581d", "#5b5fa8")


def plot(rankings: dict[str, Ranking], path: Path) -> None:
    figure = Figure(figsize=(9.6, 4.2), layout="constrained")
    curve, calibration = figure.subplots(1, 2)
    calibration.plot([0, 1], [0, 1], color="#999", linewidth=0.8, linestyle=":")
    for (name, ranking), colour in zip(rankings.items(), COLOURS, strict=True):
        curve.plot(ranking.recall, ranking.precision, color=colour, label=name)
        scores, shares, _ = zip(*ranking.bins(), strict=True)
        calibration.plot(scores, shares, color=colour, marker="o", markersize=4)
    curve.set(title="Precision and recall", xlabel="Recall", ylabel="Precision")
    calibration.set(title="Calibration", xlabel="Score", ylabel="Share that are true relations")
    curve.legend(frameon=False, loc="lower left")
    for axes in (curve, calibration):
        axes.set(xlim=(0, 1), ylim=(0, 1.02))
        axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(path, dpi=110)


def show(name: str, figures: object) -> None:
    print(f"{name}: {json.dumps(figures)}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--split", choices=["dev", "test"], default="dev", help="test is for shipped models")
    for option in ("--model", "--tagger", "--plot"):
        parser.add_argument(option, type=Path)
    options = parser.parse_args()

    extractor, annotator = load_extractor(options.model), Annotator.load(options.tagger)
    mesh = extractor.mesh
    corpora = Corpora(options.corpora, mesh)
    knowledge, cdr = Knowledge(corpora.ctd), corpora.cdr(options.split)
    modern = [document for document in corpora.chemdisgene if held_out(document.pmid)]
    rankings = {}
    for name, documents, given in (
        (f"CDR {options.split}, with CTD", cdr, knowledge),
        (f"CDR {options.split}, no CTD", cdr, None),
        ("ChemDisGene, with CTD", modern, knowledge),
    ):
        predictions = extractor.predict(documents, given)
        show(name, report(documents, predictions, knowledge, mesh))
        scores = {triple: pair.score for triple, pair in by_triple(documents, predictions).items()}
        rankings[name] = Ranking.of(scores, triples(documents))
    if options.plot:
        plot(rankings, options.plot)

    plain = (replace(document, mentions=(), relations=()) for document in cdr)
    tagged = list(with_predictions(plain, annotator, extractor, knowledge))
    gold, found = todays_triples(cdr, mesh), todays_triples(tagged, mesh)
    counts, interval = count(gold, found), f1_interval([document.id for document in cdr], gold, found)
    show("From text alone", [round(x, 4) for x in (counts.precision, counts.recall, counts.f1, *interval)])
    seen = corpora.cdr("train", "dev") if options.split == "test" else corpora.cdr("train")
    seen += corpora.usable(corpora.biored) + corpora.ncbi_disease + corpora.nlm_chem
    show("Concepts", concept_figures(lambda _: tagged, cdr, mesh, seen))
    biored = [document for document in corpora.biored if held_out(document.pmid)]
    show("Concepts, BioRED", concept_figures(annotator.annotate, biored, mesh, seen))


if __name__ == "__main__":
    main()
