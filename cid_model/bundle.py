"""A trained model on disk: a folder of plain files and a manifest. Nothing in it is pickled."""

import hashlib
import json
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

FORMAT_VERSION = 2
MANIFEST = "manifest.json"
SHIPPED_RELATIONS = Path(__file__).parent / "bundles" / "relations"
SHIPPED_TAGGER = Path(__file__).parent / "bundles" / "tagger"


class BundleError(Exception):
    """The folder is not a usable model; the message says why."""


@dataclass(frozen=True)
class Manifest:
    name: str
    system: str
    config: dict[str, Any]
    threshold: float = 0.5
    evidence_types: list[str] = field(default_factory=list)  # The only ones that the model is fed.
    data: list[str] = field(default_factory=list)
    seed: int = 0
    figures: dict[str, Any] = field(default_factory=dict)
    checksums: dict[str, str] = field(default_factory=dict)
    format_version: int = FORMAT_VERSION


def _checksums(folder: Path) -> dict[str, str]:
    files = sorted(path for path in folder.iterdir() if path.is_file() and path.name != MANIFEST)
    return {path.name: hashlib.sha256(path.read_bytes()).hexdigest() for path in files}


def read_manifest(path: Path | None = None) -> Manifest:
    """The manifest of a whole and undamaged bundle; by default, of the shipped relation model."""
    folder = Path(path or SHIPPED_RELATIONS)
    try:
        fields = json.loads((folder / MANIFEST).read_bytes())
        if fields["format_version"] not in range(1, FORMAT_VERSION + 1):
            raise BundleError(
                f"This model has format {fields['format_version']}; upgrade CID Curator to use it."
            )
        manifest = Manifest(**fields)
        found = _checksums(folder)
        damaged = [name for name, checksum in dict(manifest.checksums).items() if found.get(name) != checksum]
    except OSError as error:
        raise BundleError(f"{folder} is not a model bundle: it has no readable {MANIFEST}.") from error
    except (ValueError, KeyError, TypeError) as error:
        raise BundleError(f"The model's {MANIFEST} is not valid: {error}") from error
    if damaged:
        raise BundleError(f"The model's {', '.join(damaged)} is missing or damaged. Copy the bundle again.")
    return manifest


def write_manifest(folder: Path, manifest: Manifest) -> None:
    fields = asdict(replace(manifest, checksums=_checksums(folder)))
    (folder / MANIFEST).write_text(json.dumps(fields, indent=2) + "\n")


@contextmanager
def writing(target: Path, manifest: Manifest) -> Iterator[Path]:
    """Yield a folder to fill. It takes `target`'s place, with its manifest, only once it is whole."""
    if target.exists() and any(target.iterdir()) and not (target / MANIFEST).exists():
        raise BundleError(f"{target} holds other files. Name an empty folder or a bundle to replace.")
    target.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=target.parent) as scratch:
        folder = Path(scratch) / "bundle"
        folder.mkdir()
        yield folder
        write_manifest(folder, manifest)
        if target.exists():
            shutil.rmtree(target)
        folder.rename(target)
