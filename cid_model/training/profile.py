"""Train the profile classifier, apart from the reader.

The reader soon knows its training articles by heart. Trained beside it, the counts and CTD would seem
to add nothing, and get far less weight than they deserve on a new article.
"""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor

from cid_model.relations.batch import collate
from cid_model.relations.network import RelationNetwork, profile_features
from cid_model.training.examples import Example
from cid_model.training.reading import pair_loss, thinned

PAIRS = 64  # From each group of corpora, in a step.


def _table(examples: Sequence[Example]) -> tuple[Tensor, Tensor]:
    """Features [2, pairs, columns], without and with knowledge, and targets [pairs, 2]."""
    batch = collate([example.article for example in examples])
    counts = torch.from_numpy(np.concatenate([example.counts for example in examples]))
    rows = torch.stack([profile_features(view, batch) for view in (counts * 0, thinned(counts, batch))])
    return rows, torch.from_numpy(np.concatenate([example.targets for example in examples]))


def fit_profile(network: RelationNetwork, groups: Sequence[Sequence[Example]], steps: int) -> None:
    """Each group of articles weighs the same, whatever its size."""
    tables, profile = [_table(examples) for examples in groups], network.profile.cpu().train()
    optimizer = torch.optim.AdamW(profile.parameters(), 3e-3, weight_decay=0.1, fused=True)
    rates = torch.optim.lr_scheduler.LinearLR(optimizer, 1, 0, steps)
    for _ in range(steps):
        for rows, targets in tables:
            chosen = torch.randint(len(targets), (PAIRS,))
            torch.autograd.backward(pair_loss(profile(rows[:, chosen]), targets[chosen]) / PAIRS)
        optimizer.step()
        optimizer.zero_grad()
        rates.step()
    profile.eval()
