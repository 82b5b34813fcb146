"""The whole recipe of the shipped models, in order."""

import json
import shutil
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

from cid_model.bundle import BundleError, read_manifest, writing
from cid_model.knowledge.mesh import shipped_mesh
from cid_model.network.devices import pick_device
from cid_model.training.adaptation import ADAPTED, adapt
from cid_model.training.calibration import calibrate
from cid_model.training.config import read_config
from cid_model.training.corpora import Corpora
from cid_model.training.material import ANNOTATED, GUESSES, Material, write_annotated
from cid_model.training.pretrained import prepare_encoder
from cid_model.training.relating import (
    FINISHER,
    assemble,
    polish,
    train_finisher,
    train_graduate,
    train_precedent,
    train_sceptic,
    write_labels,
)
from cid_model.training.tagging import WARM_TAGGER, train_tagger, warm_up_tagger
from cid_model.training.teaching import (
    opinions_of,
    students,
    teachers,
    train_student,
    train_teacher,
    write_guesses,
    write_opinions,
)
from cid_model.training.workspace import SPLITS, Workspace


def train(config: dict[str, Any], corpora: Path, output: Path, device: str | None) -> None:
    """Write the relation bundle to `output`, and every stage's result to `output`-stages."""
    config = read_config("default") | config
    folder = output.with_name(f"{output.name}-stages")
    work = Workspace(config, Corpora(corpora, shipped_mesh()), folder, pick_device(device))
    work.corpora.check()
    _claim(folder, config)

    def stage(name: str, step: Callable[..., None], *arguments: Any) -> None:
        if not (folder / name).exists():
            step(work, name, *arguments)

    stage("encoder", prepare_encoder)
    stage(WARM_TAGGER, warm_up_tagger)
    for run in SPLITS:
        stage(f"tagger-{run}", train_tagger, run)
    stage(ANNOTATED, write_annotated)
    material = Material(work)
    stage(GUESSES, write_guesses, material)
    for name in teachers(work):
        stage(name, train_teacher, material)
        stage(opinions_of(name), write_opinions, material, name)
    for name in students(work):
        stage(name, train_student, material)
    stage(ADAPTED, adapt, material)

    work = replace(work, base=ADAPTED)
    material = Material(work)
    stage(FINISHER, train_finisher, material)
    for run in SPLITS:
        stage(f"precedent-{run}", train_precedent, material, run)
        stage(f"labels-{run}.npy", write_labels, material, run)
        stage(f"relations-graduate-{run}", train_graduate, material, run)
        stage(f"relations-polished-{run}", polish, material, run)
        stage(f"relations-sceptic-{run}", train_sceptic, material, run)
        stage(f"relations-{run}", assemble, material, run)
    final = folder / "relations-final"
    calibrate(work, folder / "relations-dev", final)
    with writing(output, read_manifest(final)) as bundle:
        shutil.copytree(final, bundle, dirs_exist_ok=True)


def _claim(folder: Path, config: dict[str, Any]) -> None:
    """Saved stages are reused, so they must come from the same config."""
    record = folder / "config.json"
    if record.exists() and json.loads(record.read_bytes()) != config:
        raise BundleError(f"{folder} holds stages from another config. Remove it, or choose another output.")
    folder.mkdir(parents=True, exist_ok=True)
    record.write_text(json.dumps(config, indent=2))
