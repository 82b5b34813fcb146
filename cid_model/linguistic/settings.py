"""The keys of `configs/gu2016.toml`, which explains them, and the check of a paper's config."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal, TypeVar, get_args, get_origin, get_type_hints

Kind = TypeVar("Kind")


@dataclass(frozen=True)
class Settings:
    system: str
    train: list[str]
    test: str
    tagged_test: str
    ctd: str
    lexical: bool
    dependency: bool
    hypernym_filtering: bool
    post_processing: bool
    token_distance: int
    sentence_distance: int
    follow: Literal["paper", "program"]
    prior_variance: float


def read_settings(kind: type[Kind], config: Mapping[str, Any]) -> Kind:
    """A misspelt switch must stop the run, or it would measure another row of the table."""
    types = get_type_hints(kind)
    if wrong := sorted(types.keys() ^ config.keys()):
        raise ValueError(f"The config has unknown or missing keys: {', '.join(wrong)}.")
    for key, value in config.items():
        expected = get_origin(types[key]) or types[key]
        if expected is Literal:
            if value not in get_args(types[key]):
                raise ValueError(f"{key} is {value!r}; it must be one of {', '.join(get_args(types[key]))}.")
        elif type(value) is not expected and (expected, type(value)) != (float, int):
            raise ValueError(f"{key} is {value!r}; it must be of type {expected.__name__}.")
    return kind(**config)
