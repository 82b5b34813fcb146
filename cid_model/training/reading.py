"""Train the relation network's reader."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from cid_model.network.storage import MASK
from cid_model.relations.batch import Batch, collate
from cid_model.relations.inputs import SLOTS
from cid_model.relations.network import RelationNetwork
from cid_model.training.examples import Example
from cid_model.training.loop import Schedule, fit

THINNED_SHARE = 0.15  # Of articles: they see a fraction of CTD, as with a team's few relations.
LABEL_WEIGHTS = (1.0, 0.5)


def _hide_names(batch: Batch, share: float) -> None:
    """Mask every mention of some entities, so that the network reads and doesn't only remember."""
    slots = batch.tokens[..., 2]
    hidden = torch.rand(len(slots), 1 + 2 * SLOTS, device=slots.device) < share
    batch.tokens[..., 0].masked_fill_(hidden.gather(1, slots) & (slots > 0), MASK)


def thinned(counts: Tensor, batch: Batch) -> Tensor:
    chance, kept = torch.rand(2, len(batch.tokens), device=counts.device)
    share = torch.where(chance < THINNED_SHARE, kept**3, 1)[batch.pairs[:, 2:]]
    return (counts * share + torch.rand_like(share) * 0.999).floor()


def pair_loss(logits: Tensor, targets: Tensor) -> Tensor:
    """Summed over pairs, for logits [2, pairs, 2]: judged without knowledge, and with it.

    Training on both makes one network right, and calibrated, whether CTD is loaded or not.
    """
    goal, known = targets.nan_to_num().expand_as(logits), targets.new_tensor(LABEL_WEIGHTS) * ~targets.isnan()
    return functional.binary_cross_entropy_with_logits(logits, goal, known, reduction="sum") / 2


def fit_reader(
    name: str,
    network: RelationNetwork,
    examples: Sequence[Example],
    schedule: Schedule,
    device: str,
    hidden_names: float,
) -> None:
    # A constant divisor weighs every pair alike, whatever it is batched with.
    pairs_a_batch = schedule.batch * float(np.mean([len(example.targets) for example in examples]))

    def loss(chosen: list[Example]) -> Tensor:
        batch = collate([example.article for example in chosen]).to(device)
        targets = torch.from_numpy(np.concatenate([example.targets for example in chosen])).to(device)
        counts = torch.from_numpy(np.concatenate([example.counts for example in chosen])).to(device)
        _hide_names(batch, hidden_names)
        reading = network.read(batch)
        views = (counts * 0, thinned(counts, batch))
        logits = torch.stack([network.judge(reading, batch, view).logits for view in views])
        return pair_loss(logits, targets) / pairs_a_batch

    fit(
        name, network, examples, [len(example.article.tokens) for example in examples], loss, schedule, device
    )
