"""A network's weights and vocabulary within a bundle."""

from collections.abc import Sequence
from pathlib import Path

import safetensors.torch
import torch
from tokenizers import Tokenizer, models, normalizers, pre_tokenizers, processors
from torch import Tensor

WEIGHTS = "weights.safetensors"
VOCABULARY = "vocabulary.txt"
SPECIAL_TOKENS = ("[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]")
MASK = SPECIAL_TOKENS.index("[MASK]")
GROUP = 64


def build_tokenizer(vocabulary: Sequence[str]) -> Tokenizer:
    """Uncased BERT's. The special tokens are not registered, so "[PAD]" in an abstract stays text."""
    pieces = {piece: index for index, piece in enumerate(vocabulary)}
    tokenizer = Tokenizer(models.WordPiece(pieces, unk_token="[UNK]"))
    tokenizer.normalizer = normalizers.BertNormalizer(lowercase=True)
    tokenizer.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
    tokenizer.post_processor = processors.BertProcessing(
        ("[SEP]", pieces["[SEP]"]), ("[CLS]", pieces["[CLS]"])
    )
    return tokenizer


def read_vocabulary(folder: Path) -> list[str]:
    return (folder / VOCABULARY).read_text("utf-8").split("\n")


def save(folder: Path, weights: dict[str, Tensor], vocabulary: Sequence[str]) -> None:
    """Large matrices are stored in 8 bits with a scale for each 64 weights: a quarter of the size."""
    stored = {}
    for name, weight in weights.items():
        weight = weight.detach().float().cpu().contiguous()
        if weight.numel() < 2**16 or weight.shape[-1] % GROUP:
            stored[name] = weight
            continue
        groups = torch.unflatten(weight, -1, (-1, GROUP))
        scale = (groups.abs().amax(-1, keepdim=True) / 127).clamp(min=1e-6).half()
        stored[name] = (groups / scale).round().clamp(-127, 127).to(torch.int8)
        stored[f"{name}:scale"] = scale
    (folder / WEIGHTS).write_bytes(safetensors.torch.save(stored))
    (folder / VOCABULARY).write_text("\n".join(vocabulary), "utf-8")


def read_weights(folder: Path) -> dict[str, Tensor]:
    stored = safetensors.torch.load_file(folder / WEIGHTS)
    return {
        name: (weight * stored[f"{name}:scale"].float()).flatten(-2) if weight.dtype == torch.int8 else weight
        for name, weight in stored.items()
        if not name.endswith(":scale")
    }
