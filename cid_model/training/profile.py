"""Train the profile classifier, apart from the reader.

The reader soon knows its training articles by heart. Trained beside it, the counts and CTD would seem
to add nothing, and get far less weight than they deserve on a new article.
"""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn

from cid_model.relations.inputs import Floats
from cid_model.relations.network import new_profile, profile_features
from cid_model.training.examples import Example, stacked
from cid_model.training.reading import pair_loss, thinned

PAIRS = 64  # From each group of corpora, in a step.
CHUNK = 500


def _table(examples: Sequence[Example]) -> tuple[Tensor, Tensor]:
    """Features [2, pairs, columns], without and with knowledge, and targets [pairs, 2]."""
    batch, counts, targets = stacked(examples, "cpu")
    return torch.stack(
        [profile_features(view, batch) for view in (counts * 0, thinned(counts, batch))]
    ), targets


def fit_profile(groups: Sequence[Sequence[Example]], steps: int) -> nn.Module:
    """Each group of articles weighs the same, whatever its size."""
    tables, profile = [_table(examples) for examples in groups], new_profile()
    optimizer = torch.optim.AdamW(profile.parameters(), 3e-3, weight_decay=0.1, fused=True)
    rates = torch.optim.lr_scheduler.LinearLR(optimizer, 1, 0, steps)
    for _ in range(steps):
        for rows, targets in tables:
            chosen = torch.randint(len(targets), (PAIRS,))
            torch.autograd.backward(pair_loss(profile(rows[:, chosen]), targets[chosen]) / PAIRS)
        optimizer.step()
        optimizer.zero_grad()
        rates.step()
    return profile.eval()


@torch.inference_mode()
def profile_logits(profile: nn.Module, examples: Sequence[Example]) -> Floats:
    """With knowledge: [pairs, 2]."""
    chunks = (stacked(examples[start : start + CHUNK], "cpu") for start in range(0, len(examples), CHUNK))
    return np.concatenate([profile(profile_features(counts, batch)).numpy() for batch, counts, _ in chunks])
