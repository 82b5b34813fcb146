"""Knowledge attention: equations 3 to 8 of Zheng et al. 2018."""

from typing import Literal

import torch
from torch import Tensor, nn

Aggregate = Literal["sum", "max", "con"]


class KnowledgeAttention(nn.Module):
    """A pair's text decides how much each piece of its evidence counts."""

    def __init__(self, text_size: int, size: int, scale: float, aggregate: Aggregate = "sum") -> None:
        super().__init__()
        self.query = nn.Linear(text_size, size, bias=False)
        self.scale = scale
        self.aggregate = aggregate

    def forward(self, text: Tensor, evidence: Tensor, present: Tensor | None = None) -> tuple[Tensor, Tensor]:
        """From text [pairs, text_size] and evidence [pairs, slots, size], the knowledge and its weights.

        The knowledge is [pairs, size], or [pairs, slots * size] for "con". The weights are [pairs, slots],
        and zero where `present` is false.
        """
        scores = (evidence * self.query(text).unsqueeze(1)).sum(-1) / self.scale
        if present is not None:
            scores = scores.masked_fill(~present, -torch.inf)
        weights = scores.softmax(-1)
        if self.aggregate == "max":
            return evidence.take_along_dim(weights.argmax(-1)[:, None, None], 1).squeeze(1), weights
        weighted = evidence * weights.unsqueeze(-1)
        return (weighted.sum(1) if self.aggregate == "sum" else weighted.flatten(1)), weights
