"""A BERT encoder that reads text of any length."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional

WINDOW = 512
OVERLAP = 128


@dataclass(frozen=True)
class EncoderConfig:
    vocabulary: int
    layers: int
    size: int = 384
    heads: int = 12


def attend(query: Tensor, key: Tensor, value: Tensor, mask: Tensor) -> Tensor:
    """Attention over [articles, heads, length, size], with a mask [articles, 1, 1, length] on keys."""
    if not (query.is_cpu and query.dtype == torch.bfloat16):
        return functional.scaled_dot_product_attention(query, key, value, mask)
    # PyTorch's fused CPU kernel gains nothing from bfloat16. Plain products do, if they fit the cache.
    biases, scale = torch.where(mask, 0, -torch.inf).to(query.dtype), query.shape[-1] ** -0.5
    parts = [
        torch.baddbmm(bias, queries, keys.mT, alpha=scale).softmax(-1) @ values
        for bias, *article in zip(biases, query, key, value, strict=True)
        for queries, keys, values in zip(*(torch.split(part, 4) for part in article), strict=True)
    ]
    return torch.cat(parts).view_as(query)


class Dropout(nn.Dropout):
    """One pattern for a whole batch. Drawing one an article takes a sixth of training time on a CPU."""

    def forward(self, input: Tensor) -> Tensor:
        return input * super().forward(torch.ones_like(input[0])) if self.training else input


class Layer(nn.Module):
    def __init__(self, config: EncoderConfig) -> None:
        super().__init__()
        self.heads = config.heads
        self.qkv = nn.Linear(config.size, 3 * config.size)
        self.mix = nn.Linear(config.size, config.size)
        self.mix_norm = nn.LayerNorm(config.size, eps=1e-12)
        self.expand = nn.Linear(config.size, 4 * config.size)
        self.shrink = nn.Linear(4 * config.size, config.size)
        self.norm = nn.LayerNorm(config.size, eps=1e-12)
        self.dropout = Dropout(0.1)

    def forward(self, states: Tensor, mask: Tensor) -> Tensor:
        query, key, value = self.qkv(states).unflatten(-1, (3, self.heads, -1)).permute(2, 0, 3, 1, 4)
        context = attend(query, key, value, mask).transpose(1, 2).flatten(2)
        states = self.mix_norm(states + self.dropout(self.mix(context)))
        output: Tensor = self.norm(states + self.dropout(self.shrink(functional.gelu(self.expand(states)))))
        return output


class Encoder(nn.Module):
    def __init__(self, config: EncoderConfig) -> None:
        super().__init__()
        self.config = config
        self.words = nn.Embedding(config.vocabulary, config.size)
        self.positions = nn.Embedding(WINDOW, config.size)
        self.norm = nn.LayerNorm(config.size, eps=1e-12)
        self.dropout = Dropout(0.1)
        self.layers = nn.ModuleList(Layer(config) for _ in range(config.layers))

    def forward(self, tokens: Tensor, marks: Tensor | None = None) -> Tensor:
        """States [articles, length, size] for tokens [articles, length], padded with 0.

        `marks` is added to the word embeddings. Past one window, text is read in overlapping windows at
        fixed places, so an article's states don't depend on what it is batched with.
        """
        words = self.words(tokens)
        if marks is not None:
            words = words + marks.to(words.dtype)
        present = tokens != 0
        states = self._read(words[:, :WINDOW], present[:, :WINDOW])
        if tokens.shape[1] > WINDOW:
            states = functional.pad(states, (0, 0, 0, tokens.shape[1] - WINDOW))
            for start in range(WINDOW - OVERLAP, tokens.shape[1] - OVERLAP, WINDOW - OVERLAP):
                rows, end = present[:, start + OVERLAP].nonzero().squeeze(1), start + WINDOW
                window = self._read(words[rows, start:end], present[rows, start:end])
                states[rows, start + OVERLAP // 2 : end] = window[:, OVERLAP // 2 :]
        return states

    def _read(self, words: Tensor, present: Tensor) -> Tensor:
        states: Tensor = self.dropout(self.norm(words + self.positions.weight[: words.shape[1]]))
        for layer in self.layers:
            states = layer(states, present[:, None, None, :])
        return states


def padded(rows: Sequence[NDArray[np.integer]]) -> NDArray[np.int64]:
    """Stack arrays that differ in their first dimension, filling with 0."""
    length = max(len(row) for row in rows)
    # Rounding up lets kernels be reused; it must not open a window that no article reaches.
    if length < WINDOW:
        length += -length % 8
    table = np.zeros((len(rows), length, *rows[0].shape[1:]), np.int64)
    for target, row in zip(table, rows, strict=True):
        target[: len(row)] = row
    return table
