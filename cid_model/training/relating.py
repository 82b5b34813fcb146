"""The relation model's stages: a warm-up on every source, then mostly CDR."""

import numpy as np

from cid_model.network import storage
from cid_model.relations.network import EVIDENCE_TYPES, RelationNetwork
from cid_model.training.examples import Example
from cid_model.training.material import Material
from cid_model.training.profile import fit_profile
from cid_model.training.reading import fit_reader
from cid_model.training.workspace import SPLITS, Workspace

WARM = "relations-warm"
DATA = ["ChemDisGene", "BioRED", "ADE", "CTD"]


def _has_relation(example: Example) -> bool:
    return bool(np.nansum(example.targets))


def _extra(work: Workspace, material: Material, turn: int) -> list[Example]:
    settings = work.config["relations"]
    return material.decisions + [
        example
        for index, example in enumerate(material.extra)
        if len(example.article.tokens) <= settings["longest_extra"]
        and (_has_relation(example) or (index - turn) % settings["one_empty_in"] == 0)
    ]


def warm_up(work: Workspace, name: str, material: Material) -> None:
    settings = work.config["relations"]
    work.seed()
    network = RelationNetwork(work.encoder_config)
    network.encoder = work.encoder()
    rough = [
        e for e in material.rough if _has_relation(e) and len(e.article.tokens) <= settings["longest_rough"]
    ]
    examples = rough + _extra(work, material, 0) + material.cdr("dev")
    fit_reader(
        name, network, examples, work.schedule("relations", "warm_up"), work.device, settings["hidden_names"]
    )
    work.save(name, work.manifest("warm-up", network.encoder), network)


def train_relations(work: Workspace, name: str, material: Material, run: str) -> None:
    settings, cdr = work.config["relations"], material.cdr(run)
    work.seed(1)
    network = RelationNetwork(work.encoder_config)
    network.load_state_dict(storage.read_weights(work.folder / WARM))
    examples = _extra(work, material, 1) + cdr * settings["cdr_repeats"]
    fit_reader(name, network, examples, work.schedule("relations"), work.device, settings["hidden_names"])
    fit_profile(network, [cdr, material.extra + material.decisions], work.config["profile"]["steps"])
    data = [f"CDR {split}" for split in SPLITS[run]] + DATA + ["team decisions"] * bool(material.decisions)
    fields = {"evidence_types": list(EVIDENCE_TYPES), "data": data}
    work.save(name, work.manifest("knowledge-attention", network.encoder, **fields), network)
