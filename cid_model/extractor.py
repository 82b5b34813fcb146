"""The entry point to every relation model, for the app and the command line alike."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path
from typing import NamedTuple

from cid_model.bundle import SHIPPED_RELATIONS, BundleError, Manifest, read_manifest
from cid_model.documents import Document
from cid_model.knowledge.evidence import Knowledge
from cid_model.knowledge.mesh import Mesh, shipped_mesh
from cid_model.predictions import Prediction


class System(NamedTuple):
    """Module names, so that a system's libraries are imported only when it is used."""

    extractor: str  # Has `load(folder, manifest, device, mesh) -> Extractor`.
    training: str  # Has `train(config, corpora, output, device)`.


SYSTEMS = {
    "knowledge-attention": System("cid_model.relations.extractor", "cid_model.training.recipe"),
    "gu2016": System("cid_model.linguistic.extractor", "cid_model.linguistic.training"),
    "zheng2018": System("cid_model.zheng.extractor", "cid_model.zheng.training"),
}


class Extractor(ABC):
    def __init__(self, manifest: Manifest, device: str, mesh: Mesh) -> None:
        self.manifest = manifest
        self.name = manifest.name
        self.threshold = manifest.threshold
        self.evidence_types = manifest.evidence_types
        self.device = device
        self.mesh = mesh

    @abstractmethod
    def predict(self, documents: Sequence[Document], knowledge: Knowledge | None) -> list[list[Prediction]]:
        """Every candidate of each article, scored without that article's own curation."""


def load_extractor(
    path: Path | None = None, device: str | None = None, mesh: Mesh | None = None
) -> Extractor:
    """Load a bundle; by default the shipped one, on CUDA when present."""
    folder = Path(path or SHIPPED_RELATIONS)
    manifest = read_manifest(folder)
    if manifest.system not in SYSTEMS:
        raise BundleError(f"This bundle is a {manifest.system}, not a relation model.")
    module = import_module(SYSTEMS[manifest.system].extractor)
    extractor: Extractor = module.load(folder, manifest, device, mesh or shipped_mesh())
    return extractor
