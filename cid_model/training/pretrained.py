"""The pretrained encoder that both networks start from."""

from collections.abc import Sequence
from pathlib import Path

import torch
from huggingface_hub import snapshot_download
from safetensors.torch import load_file
from torch import Tensor

from cid_model.network.encoder import Encoder, EncoderConfig
from cid_model.network.storage import SPECIAL_TOKENS, build_tokenizer
from cid_model.training.workspace import Workspace

FIRST_ASIAN_LETTER = "\u3000"
LAYER_PARTS = {
    "mix": "attention.output.dense",
    "mix_norm": "attention.output.LayerNorm",
    "expand": "intermediate.dense",
    "shrink": "output.dense",
    "norm": "output.LayerNorm",
}


def read_pretrained(name: str) -> tuple[dict[str, Tensor], list[str]]:
    """An uncased BERT from the model hub or a folder, as `Encoder`'s weights, with its vocabulary."""
    files = ["model.safetensors", "vocab.txt"]
    folder = Path(name) if Path(name).is_dir() else Path(snapshot_download(name, allow_patterns=files))
    # The oldest checkpoints call a norm's weight and bias gamma and beta.
    bert = {
        key.removeprefix("bert.").replace(".gamma", ".weight").replace(".beta", ".bias"): value.float()
        for key, value in load_file(folder / files[0]).items()
    }
    weights = {
        "words.weight": bert["embeddings.word_embeddings.weight"],
        "positions.weight": bert["embeddings.position_embeddings.weight"]
        + bert["embeddings.token_type_embeddings.weight"][0],
    }
    for kind in ("weight", "bias"):
        weights[f"norm.{kind}"] = bert[f"embeddings.LayerNorm.{kind}"]
        for layer in {key.split(".")[2] for key in bert if key.startswith("encoder.layer.")}:
            theirs = f"encoder.layer.{layer}"
            parts = [bert[f"{theirs}.attention.self.{part}.{kind}"] for part in ("query", "key", "value")]
            weights[f"layers.{layer}.qkv.{kind}"] = torch.cat(parts)
            for ours, part in LAYER_PARTS.items():
                weights[f"layers.{layer}.{ours}.{kind}"] = bert[f"{theirs}.{part}.{kind}"]
    return weights, (folder / files[1]).read_text("utf-8").removesuffix("\n").split("\n")


def needed_pieces(vocabulary: list[str], texts: Sequence[str]) -> list[str]:
    """The pieces that the texts use, and enough letters to spell any other word. A third of them go."""
    tokenizer = build_tokenizer(vocabulary)
    used = {piece for text in texts for piece in tokenizer.encode(text).tokens}
    return list(SPECIAL_TOKENS) + [
        piece
        for piece in vocabulary
        if piece not in SPECIAL_TOKENS
        and (piece in used or (len(letter := piece.removeprefix("##")) == 1 and letter < FIRST_ASIAN_LETTER))
    ]


def prepare_encoder(work: Workspace, name: str) -> None:
    settings = work.config["encoder"]
    weights, vocabulary = read_pretrained(settings["pretrained"])
    work.vocabulary = needed_pieces(vocabulary, work.corpora.texts)
    rows = {piece: row for row, piece in enumerate(vocabulary)}
    words = weights["words.weight"][[rows[piece] for piece in work.vocabulary]]
    layers = sum(key.endswith("qkv.weight") for key in weights)
    encoder = Encoder(EncoderConfig(len(words), layers, words.shape[1], settings["heads"]))
    encoder.load_state_dict(weights | {"words.weight": words})
    work.save(name, work.manifest("encoder", encoder), encoder)
