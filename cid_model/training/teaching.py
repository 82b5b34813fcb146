"""One network that knows what several do: teachers label the unlabelled abstracts for students."""

import numpy as np
from scipy.special import expit, logit

from cid_model.relations.network import RelationNetwork
from cid_model.training.examples import Example, relabelled
from cid_model.training.material import Material
from cid_model.training.profile import profile_logits
from cid_model.training.reading import fit_reader, load_reader, read_opinions
from cid_model.training.workspace import Workspace


def teachers(work: Workspace) -> list[str]:
    return [f"relations-teacher-{number}" for number in range(len(work.config["teachers"]["each"]))]


def students(work: Workspace) -> list[str]:
    return [f"relations-student-{number}" for number in range(work.config["students"]["count"])]


def opinions_of(teacher: str) -> str:
    return f"{teacher}.npy"


def write_guesses(work: Workspace, name: str, material: Material) -> None:
    """Saved, since they choose the abstracts, and a resumed run must choose the same ones."""
    work.write_array(name, profile_logits(material.profile("dev"), material.unlabelled))


def train_teacher(work: Workspace, name: str, material: Material) -> None:
    """A warm-up on every source, then mostly CDR."""
    settings, number = work.config["teachers"], teachers(work).index(name)
    own, cdr = settings["each"][number], material.cdr("train")
    guessed = material.guessed[: own["guessed"]]
    extra = [e for n, e in enumerate(material.extra("dev")) if e.has_relation or n % own["one_empty_in"] == 0]
    work.seed(number)
    network = RelationNetwork(work.encoder_config)
    network.encoder = work.encoder()
    fit_reader(work, f"{name}, warm-up", "warm_up", network, guessed + material.rough + extra + cdr)
    fit_reader(work, name, "teachers", network, cdr * settings["cdr_repeats"] + extra)
    work.save(name, work.manifest("reader", network.encoder), network)


def write_opinions(work: Workspace, name: str, material: Material, teacher: str) -> None:
    """The reader's own logits for "induces" and "treats", with knowledge."""
    work.write_array(
        name, read_opinions(load_reader(work, teacher), material.guessed, work.device)[:, ::2, 0]
    )


def taught(work: Workspace, material: Material) -> list[Example]:
    """The unlabelled abstracts, model-labelled by the teachers and the profile together."""
    examples, weights = material.guessed, work.config["students"]["labels"]
    opinion = np.mean([np.load(work.folder / opinions_of(name)) for name in teachers(work)], 0)
    guess = logit(np.concatenate([example.targets for example in examples]))
    logits = weights["teachers"] * opinion + weights["profile"] * guess + weights["intercept"]
    return relabelled(examples, expit(logits))


def train_student(work: Workspace, name: str, material: Material) -> None:
    """Each student reads its own share of the articles."""
    number, count = students(work).index(name), len(students(work))
    examples = taught(work, material) + material.extra("dev") + material.cdr("train")
    network = load_reader(work, teachers(work)[0])
    work.seed(number)
    fit_reader(work, name, "students", network, examples[number::count])
    work.save(name, work.manifest("reader", network.encoder), network)
