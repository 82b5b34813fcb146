"""Boosted trees as tensors: they run on any device, and need no library to load."""

from typing import NamedTuple

import torch
from torch import Tensor

DEPTH = 6
NODES = 2**DEPTH
ROWS = 256  # Scored at once, as each takes memory for every tree.


class Forest(NamedTuple):
    """Each table is [trees, NODES]. The root is node 1, and node n leads to 2n or, if greater, 2n + 1."""

    columns: Tensor
    limits: Tensor
    leaves: Tensor

    def logits(self, features: Tensor) -> Tensor:
        """For features [rows, columns], the sum of the trees: [rows]."""
        return torch.cat([self._walk(rows) for rows in torch.split(features, ROWS)])

    def _walk(self, features: Tensor) -> Tensor:
        rows, columns = features.T, self.columns.long()
        nodes = columns.new_ones(len(columns), len(features))
        for _ in range(DEPTH):
            nodes = 2 * nodes + (rows.gather(0, columns.gather(1, nodes)) > self.limits.gather(1, nodes))
        return self.leaves.gather(1, nodes - NODES).sum(0)
