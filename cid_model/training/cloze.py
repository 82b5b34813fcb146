"""Masked-language training beside a reader's own task: it also fills in hidden words."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from cid_model.network.encoder import Encoder
from cid_model.network.storage import MASK, SPECIAL_TOKENS
from cid_model.training.examples import Example

SHOWN_SHARE = 0.1  # Of the chosen words stay visible, so that the states of visible words are trained too.


class Cloze(nn.Module):
    def __init__(self, encoder: Encoder, vocabulary: Sequence[str], examples: Sequence[Example]) -> None:
        super().__init__()
        size, pieces = encoder.config.size, np.concatenate([e.article.tokens[:, 0] for e in examples])
        frequencies = torch.from_numpy(np.bincount(pieces, minlength=len(vocabulary)) + 1)
        self.words = encoder.words
        self.begins_word = nn.Buffer(torch.tensor([not piece.startswith("##") for piece in vocabulary]))
        # It sets out guessing by frequency alone, so that its first errors don't shake the encoder.
        self.bias = nn.Parameter((frequencies / frequencies.sum()).log())
        mix, norm = nn.Linear(size, size), nn.LayerNorm(size)
        nn.init.eye_(mix.weight)
        nn.init.constant_(norm.weight, 0.3)
        self.transform = nn.Sequential(mix, nn.GELU(), norm)

    def hide(self, tokens: Tensor, share: float) -> tuple[Tensor, Tensor]:
        """Mask whole words of [articles, length] in place. Returns where, and the pieces that stood there."""
        word = self.begins_word[tokens].cumsum(1) - 1
        draw = torch.rand(tokens.shape, device=tokens.device).gather(1, word) / share
        chosen = (draw < 1) & (tokens >= len(SPECIAL_TOKENS))
        answers = tokens[chosen]
        tokens.masked_fill_(chosen & (draw > SHOWN_SHARE), MASK)
        return chosen, answers

    def loss(self, states: Tensor, answers: Tensor) -> Tensor:
        # Rounding the rows up lets kernels be reused.
        rows = functional.pad(self.transform(states), (0, 0, 0, -len(states) % 32))
        logits = functional.linear(rows, self.words.weight, self.bias)[: len(states)]
        return functional.cross_entropy(logits, answers, reduction="sum") / max(len(answers), 1)
