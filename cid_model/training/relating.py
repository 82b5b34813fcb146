"""The relation model's last stages: the students catch up on the dev sets, and become one bundle."""

from cid_model.relations.network import EVIDENCE_TYPES
from cid_model.training.corpora import for_tuning
from cid_model.training.material import Material
from cid_model.training.reading import fit_reader, load_reader
from cid_model.training.teaching import students, taught
from cid_model.training.workspace import SPLITS, Workspace

DATA = ["ChemDisGene", "BioRED", "ADE", "CTD", "model-labelled abstracts"]


def finishers(work: Workspace) -> list[str]:
    return [f"relations-finisher-{number}" for number in range(work.config["finishers"]["count"])]


def train_finisher(work: Workspace, name: str, material: Material) -> None:
    """Each reads all that the students were kept from, and a share of the rest so as not to forget it."""
    settings, number = work.config["finishers"], finishers(work).index(name)
    known = taught(work, material)[: settings["taught"]] + material.extra("dev")
    new = material.cdr("dev") * settings["dev_repeats"]
    new += [example for example in material.modern if for_tuning(example.document.pmid)]
    network = load_reader(work, *students(work))
    work.seed(number)
    fit_reader(
        work, name, "finishers", network, known[number :: settings["count"]] + material.cdr("train") + new
    )
    work.save(name, work.manifest("reader", network.encoder), network)


def assemble(work: Workspace, name: str, material: Material, run: str) -> None:
    network = load_reader(work, *(students if run == "dev" else finishers)(work))
    network.profile = material.profile(run)
    data = [f"CDR {split}" for split in SPLITS[run]] + DATA + ["team decisions"] * bool(material.decisions)
    fields = {"evidence_types": list(EVIDENCE_TYPES), "data": data}
    work.save(name, work.manifest("knowledge-attention", network.encoder, **fields), network)
