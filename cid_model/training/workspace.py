"""What the recipe's stages share. A stage saves its result here, and is skipped when it is found."""

import io
from collections.abc import Callable
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import torch
from tokenizers import Tokenizer
from torch import nn

from cid_model.bundle import Manifest, read_manifest, writing
from cid_model.network import storage
from cid_model.network.encoder import Encoder, EncoderConfig
from cid_model.relations.inputs import Floats
from cid_model.training.corpora import Corpora
from cid_model.training.loop import Schedule

# "dev" is measured on CDR's dev set and sets the threshold; "final" also trains on that set.
SPLITS = {"dev": ("train",), "final": ("train", "dev")}


@dataclass
class Workspace:
    config: dict[str, Any]
    corpora: Corpora
    folder: Path
    device: str
    base: str = "encoder"  # The stage whose vocabulary is in use.

    @cached_property
    def vocabulary(self) -> list[str]:
        return storage.read_vocabulary(self.folder / self.base)

    @cached_property
    def tokenizer(self) -> Tokenizer:
        return storage.build_tokenizer(self.vocabulary)

    @cached_property
    def encoder_config(self) -> EncoderConfig:
        return EncoderConfig(**read_manifest(self.folder / self.base).config["encoder"])

    def encoder(self, layers: int | None = None) -> Encoder:
        """A fresh copy of the pretrained encoder, or of its lowest layers."""
        encoder = Encoder(self.encoder_config)
        encoder.load_state_dict(storage.read_weights(self.folder / "encoder"))
        encoder.layers = encoder.layers[:layers]
        encoder.config = replace(encoder.config, layers=len(encoder.layers))
        return encoder

    def schedule(self, stage: str, key: str = "schedule") -> Schedule:
        return Schedule(**self.config[stage][key])

    def seed(self, offset: int = 0) -> None:
        torch.manual_seed(self.config["seed"] * 100 + offset)

    def manifest(self, system: str, encoder: Encoder, **fields: Any) -> Manifest:
        config = {"encoder": asdict(encoder.config), "recipe": self.config}
        return Manifest(self.config["name"], system, config, seed=self.config["seed"], **fields)

    def save(self, name: str, manifest: Manifest, network: nn.Module, *more: Callable[[Path], None]) -> None:
        with writing(self.folder / name, manifest) as folder:
            storage.save(folder, network.state_dict(), self.vocabulary)
            for add_files in more:
                add_files(folder)

    def write_array(self, name: str, array: Floats) -> None:
        content = io.BytesIO()
        np.save(content, array)
        self.write(name, content.getvalue())

    def write(self, name: str, content: bytes) -> None:
        """By rename, so that an interrupted stage doesn't look finished."""
        partial = self.folder / f"{name}.partial"
        partial.write_bytes(content)
        partial.rename(self.folder / name)
