"""From labelled articles to the one network that ships: warm-up, an ensemble of readers, a student."""

import io
from dataclasses import replace

import numpy as np

from cid_model.network import storage
from cid_model.relations.network import EVIDENCE_TYPES, RelationNetwork
from cid_model.training.examples import Example, Floats
from cid_model.training.material import Material
from cid_model.training.reading import fit_reader, read_logits
from cid_model.training.stacking import stacked, tabulate
from cid_model.training.workspace import SPLITS, Workspace

WARM = "warm-reader"
DATA = ["ChemDisGene", "BioRED", "ADE", "CTD", "unlabelled abstracts"]


def _warm_network(work: Workspace) -> RelationNetwork:
    network = RelationNetwork(work.encoder_config)
    network.load_state_dict(storage.read_weights(work.folder / WARM))
    return network


def warm_up(work: Workspace, name: str, material: Material) -> None:
    """Learn what "causes" and "treats" sound like from many roughly labelled abstracts."""
    work.seed()
    network = RelationNetwork(work.encoder_config)
    network.encoder = work.encoder()
    examples = [example for example in material.distant if np.nansum(example.targets) > 0]
    hidden = work.config["warm_up"]["hidden_names"]
    fit_reader("Warming up", network, examples, work.schedule("warm_up"), work.device, hidden)
    work.save(name, work.manifest("reader", network.encoder), network)


def _folds(work: Workspace, examples: list[Example]) -> list[int]:
    return [index % work.config["readers"]["folds"] for index in range(len(examples))]


def train_reader(work: Workspace, name: str, material: Material, run: str, fold: int) -> None:
    """One reader, blind to one fold. Only its opinion of every training article is kept."""
    settings, cdr = work.config["readers"], material.cdr(run)
    gold = cdr + material.extra
    examples = [
        example
        for index, (example, place) in enumerate(zip(gold, _folds(work, gold), strict=True))
        if place != fold
        for _ in range(settings["cdr_repeats"] if index < len(cdr) else 1)
    ]
    work.seed(fold)
    network = _warm_network(work)
    fit_reader(name, network, examples, work.schedule("readers"), work.device, settings["hidden_names"])
    opinions = io.BytesIO()
    np.save(opinions, read_logits(network, gold + material.distant, work.device).astype(np.float16))
    work.write(name, opinions.getvalue())


def reader_name(run: str, fold: int) -> str:
    return f"reader-{run}-{fold}.npy"


def taught(work: Workspace, material: Material, run: str) -> list[Example]:
    """Every training article, with the teacher's probabilities as its targets."""
    settings, cdr, distant = work.config["student"], material.cdr(run), material.distant
    gold = cdr + material.extra
    names = [reader_name(run, fold) for fold in range(work.config["readers"]["folds"])]
    opinions = np.stack([np.load(work.folder / name) for name in names]).astype(np.float32)
    blind = np.repeat(_folds(work, gold), [len(example.targets) for example in gold])
    known = tabulate(gold, opinions[blind, np.arange(len(blind))], [n < len(cdr) for n in range(len(gold))])
    unknown = tabulate(distant, opinions[:, len(blind) :].mean(0), [True] * len(distant))
    soft, guessed = stacked(known, [known.rows, unknown.rows])
    share = settings["gold_share"]
    blended = np.where(np.isnan(known.targets), soft, share * known.targets + (1 - share) * soft)
    return _retargeted(gold, blended) * int(settings["gold_repeats"]) + _retargeted(distant, guessed)


def _retargeted(examples: list[Example], targets: Floats) -> list[Example]:
    parts = np.split(targets, np.cumsum([len(example.targets) for example in examples])[:-1])
    return [replace(example, targets=part) for example, part in zip(examples, parts, strict=True)]


def train_student(work: Workspace, name: str, material: Material, run: str) -> None:
    examples, hidden = taught(work, material, run), work.config["student"]["hidden_names"]
    work.seed()
    network = _warm_network(work)
    fit_reader(
        "Student", network, examples, work.schedule("student"), work.device, hidden, with_knowledge=True
    )
    data = (
        [f"CDR {split}" for split in SPLITS[run]] + DATA + ["team decisions"] * bool(work.config["decisions"])
    )
    manifest = work.manifest(
        "knowledge-attention", network.encoder, evidence_types=list(EVIDENCE_TYPES), data=data
    )
    manifest.config.update(calibration=[[1.0, 0.0]] * 3, hypernyms="none")
    work.save(name, manifest, network)
