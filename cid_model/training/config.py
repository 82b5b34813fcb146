"""Training configs: TOML files, with changes from the command line."""

import tomllib
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from cid_model.extractor import SYSTEMS

SHIPPED = Path(__file__).parent.parent / "configs"


def read_config(name: str, changes: Sequence[str] = (), decisions: Sequence[str] = ()) -> dict[str, Any]:
    """`name` is a file or a shipped config. Each change is `dotted.key=value`, for a key that exists."""
    path = Path(name) if Path(name).is_file() else SHIPPED / f"{name}.toml"
    if not path.is_file():
        shipped = ", ".join(sorted(config.stem for config in SHIPPED.glob("*.toml")))
        raise ValueError(f"{name} is not a file, nor one of the shipped configs: {shipped}.")
    config = tomllib.loads(path.read_text("utf-8"))
    for change in changes:
        key, _, value = change.partition("=")
        *sections, last = key.split(".")
        table: Any = config
        for section in sections:
            table = table.get(section) if isinstance(table, dict) else None
        if not isinstance(table, dict) or last not in table:
            raise ValueError(f"{path.name} has no setting {key}.")
        table[last] = value.strip('"') if isinstance(table[last], str) else tomllib.loads(f"v = {value}")["v"]
    if config.get("system") not in SYSTEMS:
        raise ValueError(f"{path.name} must set `system` to one of {', '.join(SYSTEMS)}.")
    if decisions:
        if "decisions" not in config:
            raise ValueError(f"{config['system']} does not train on a team's decisions.")
        config["decisions"] = [*config["decisions"], *decisions]
    return config
