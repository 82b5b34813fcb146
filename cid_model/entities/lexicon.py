"""What labelled articles taught the linker, kept as one small file in the tagger's bundle."""

import gzip
import json
from dataclasses import asdict, dataclass, field, fields
from pathlib import Path
from typing import Any

from cid_model.knowledge.mesh_table import name_key

FILE_NAME = "lexicon.json.gz"
Names = dict[str, dict[str, list[str]]]  # Type, name, IDs.


@dataclass(frozen=True)
class Lexicon:
    labelled: Names = field(default_factory=dict)  # These outrank MeSH's own names.
    automatic: Names = field(default_factory=dict)  # From other taggers' output; MeSH outranks these.
    articles: dict[str, int] = field(default_factory=dict)  # How many labelled articles have each concept.
    marked: dict[str, float] = field(default_factory=dict)  # Log odds that articles mark a spelling.
    substitutes: dict[str, dict[str, float]] = field(default_factory=dict)  # "renal" can stand for "kidney".
    ranker: list[Any] = field(default_factory=list)  # Each layer's weights and biases; see `similar`.

    @classmethod
    def load(cls, bundle: Path | str) -> "Lexicon":
        saved = json.loads(gzip.decompress((Path(bundle) / FILE_NAME).read_bytes()))
        return cls(**{part.name: saved[part.name] for part in fields(cls) if part.name in saved})

    def save(self, bundle: Path | str) -> None:
        text = json.dumps(asdict(self), sort_keys=True, separators=(",", ":"))
        (Path(bundle) / FILE_NAME).write_bytes(gzip.compress(text.encode(), mtime=0))


def spelling(name: str) -> str:
    """A name's key. Capitals count in a short one, where they tell NO from no and CO from Co."""
    key = name_key(name)
    return key.upper() if len(key) <= 4 and name[1:] != name[1:].lower() else key
