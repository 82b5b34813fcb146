"""The keys of `configs/zheng2018.toml`, which explains them."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Settings:
    system: str
    seed: int

    train: list[str]
    test: str
    unlabelled: str
    ctd: str
    inferred: str
    own_curation: bool
    fold: int

    parts_of_speech: bool
    document: Literal["lstm", "cnn", "cnnlstm"]
    title: bool
    knowledge: Literal["none", "sum", "con", "att_sum", "att_max", "att_con"]
    relation_vectors: Literal["transe", "random"]
    beta: Literal["fixed", "learned"]
    span: int
    post_processing: bool

    word_size: int
    tag_size: int
    knowledge_size: int
    sentence_size: int
    document_size: int
    window: int
    filters: int
    batch: int
    learning_rate: float
    dropout: float
    epochs: int
    patience: int
