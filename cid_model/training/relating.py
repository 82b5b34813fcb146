"""The relation model's last stages: a second round of teaching, once for the twin and once for the final."""

import numpy as np
from scipy.special import expit

from cid_model.bundle import Manifest, writing
from cid_model.relations.network import EVIDENCE_TYPES
from cid_model.relations.precedent import Precedent
from cid_model.training.adaptation import ADAPTED
from cid_model.training.corpora import for_tuning
from cid_model.training.denials import learn_denials
from cid_model.training.examples import Example, relabelled
from cid_model.training.material import Material
from cid_model.training.precedent import fit_precedent, precedent_logits
from cid_model.training.reading import fit_reader, load_reader, read_opinions
from cid_model.training.workspace import SPLITS, Workspace

DATA = ["ChemDisGene", "BioRED", "ADE", "CTD", "model-labelled abstracts"]
FINISHER = "relations-finisher"
# A reader that was last trained on people's labels is too sure of them, so it is averaged with its origin.
TUTORS = {"dev": (ADAPTED,), "final": (ADAPTED, FINISHER)}


def train_finisher(work: Workspace, name: str, material: Material) -> None:
    """Catch up on the articles that calibrate the twin."""
    settings, network = work.config["finisher"], load_reader(work, ADAPTED)
    tuning = [example for example in material.modern if for_tuning(example.document.pmid)]
    examples = material.cdr("dev") * settings["dev_repeats"] + tuning * settings["tuning_repeats"]
    work.seed()
    fit_reader(work, name, "finisher", network, examples + material.cdr("train"))
    work.save(name, work.manifest("reader", network.encoder), network)


def train_precedent(work: Workspace, name: str, material: Material, run: str) -> None:
    with writing(work.folder / name, Manifest(work.config["name"], "precedent", {})) as folder:
        fit_precedent(material, run).save(folder)


def _precedent(work: Workspace, run: str) -> Precedent:
    return Precedent.load(work.folder / f"precedent-{run}", "cpu")


def _lessons(work: Workspace, material: Material, run: str) -> list[Example]:
    """Abstracts with model-labelled mentions, and the precedent's logits in place of targets."""
    examples = material.rough + material.unlabelled
    logits = precedent_logits(_precedent(work, run), examples, material.knowledge, work.corpora.mesh)
    return material.telling(examples, logits[:, ::2])


def write_labels(work: Workspace, name: str, material: Material, run: str) -> None:
    examples, weights = _lessons(work, material, run), work.config["graduates"]["labels"]
    tutor = read_opinions(load_reader(work, *TUTORS[run]), examples, work.device)[:, ::2, 0]
    precedent = np.concatenate([example.targets for example in examples])
    logits = weights["tutor"] * tutor + weights["precedent"] * precedent + weights["intercept"]
    work.write_array(name, expit(logits))


def train_graduate(work: Workspace, name: str, material: Material, run: str) -> None:
    examples = relabelled(_lessons(work, material, run), np.load(work.folder / f"labels-{run}.npy"))
    examples += material.extra(run) + material.cdr(*SPLITS[run]) * work.config["graduates"]["cdr_repeats"]
    network = load_reader(work, *TUTORS[run])
    work.seed()
    fit_reader(work, name, "graduates", network, examples)
    work.save(name, work.manifest("reader", network.encoder), network)


def polish(work: Workspace, name: str, material: Material, run: str) -> None:
    """Masks and soft labels blunt words such as "no". People's labels on whole text sharpen them."""
    network = load_reader(work, f"relations-graduate-{run}")
    extra = material.extra(run)[:: work.config["polish"]["one_extra_in"]]
    work.seed()
    fit_reader(work, name, "polish", network, material.cdr(*SPLITS[run]) + extra)
    work.save(name, work.manifest("reader", network.encoder), network)


def train_sceptic(work: Workspace, name: str, material: Material, run: str) -> None:
    network = load_reader(work, f"relations-graduate-{run}", f"relations-polished-{run}")
    learn_denials(work, name, material, network, run)
    work.save(name, work.manifest("reader", network.encoder), network)


def assemble(work: Workspace, name: str, material: Material, run: str) -> None:
    network = load_reader(work, f"relations-sceptic-{run}")
    network.profile = material.profile(run)
    data = [f"CDR {split}" for split in SPLITS[run]] + DATA + ["team decisions"] * bool(material.decisions)
    fields = {"evidence_types": list(EVIDENCE_TYPES), "data": data}
    manifest = work.manifest("knowledge-attention", network.encoder, **fields)
    work.save(name, manifest, network, _precedent(work, run).save)
