"""The vectors that training starts from. Every row of the tables needs the same ones, so they are cached."""

import hashlib
import os
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cid_model.knowledge.evidence import EvidenceRow
from cid_model.knowledge.mesh import Mesh
from cid_model.zheng.settings import Settings
from cid_model.zheng.transe import train_transe, triples
from cid_model.zheng.word2vec import Vectors, pretrain


def text_vectors(corpus: Path, settings: Settings, mesh: Mesh, cache: Path) -> tuple[Vectors, Vectors]:
    def make() -> list[NDArray[Any]]:
        words, tags = pretrain(corpus, mesh, settings.word_size, settings.tag_size)
        return [*words, *tags]

    with corpus.open("rb") as stream:
        digest = hashlib.file_digest(stream, "sha256").hexdigest()
    arrays = _cached(cache / f"word2vec-{settings.word_size}-{settings.tag_size}-{digest[:16]}.npz", make)
    return Vectors(*arrays[:2]), Vectors(*arrays[2:])


def relation_vectors(rows: Sequence[EvidenceRow], size: int, cache: Path) -> NDArray[np.float32]:
    table = triples(rows)
    path = cache / f"transe-{size}-{hashlib.sha256(table.tobytes()).hexdigest()[:16]}.npz"
    return _cached(path, lambda: [train_transe(table, size)[1].numpy()])[0]


def _cached(path: Path, make: Callable[[], list[NDArray[Any]]]) -> list[NDArray[Any]]:
    if not path.exists():
        arrays = make()
        path.parent.mkdir(parents=True, exist_ok=True)
        partial = path.with_suffix(f".{os.getpid()}.npz")
        np.savez_compressed(partial, *arrays)
        partial.replace(path)
    with np.load(path) as stored:
        return list(stored.values())
