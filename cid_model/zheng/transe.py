"""Vectors for CTD's relation types, by TransE (Bordes et al. 2013)."""

from collections.abc import Sequence

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn import functional
from tqdm import trange

from cid_model.knowledge.evidence import EvidenceRow
from cid_model.zheng.examples import NULL_ROW, RELATIONS

EPOCHS = 30
BATCH = 1024
LEARNING_RATE = 0.01
MARGIN = 1.0


def triples(rows: Sequence[EvidenceRow]) -> NDArray[np.int64]:
    """(chemical, relation, disease) as numbers. Null triples are pairs drawn from those that CTD lacks."""
    numbers = {
        id: n for n, id in enumerate(sorted({id for row in rows for id in (row.chemical, row.disease)}))
    }
    known = sorted({(numbers[r.chemical], RELATIONS.index(r.type), numbers[r.disease]) for r in rows})
    pairs = {(chemical, disease) for chemical, _, disease in known}
    table, random = np.array(known, np.int64), np.random.default_rng(0)
    drawn = zip(*(random.choice(table[:, end], len(table) // NULL_ROW) for end in (0, 2)), strict=True)
    nulls = [(chemical, NULL_ROW, disease) for chemical, disease in drawn if (chemical, disease) not in pairs]
    return np.array(known + nulls, np.int64)


def train_transe(table: NDArray[np.int64], size: int) -> tuple[Tensor, Tensor]:
    """Entity and relation vectors such that chemical + relation is near the disease."""
    generator = torch.Generator().manual_seed(0)
    facts = torch.from_numpy(table)
    entities, relations = (
        functional.normalize(torch.randn(rows, size, generator=generator))
        for rows in (int(facts[:, [0, 2]].max()) + 1, len(RELATIONS))
    )
    optimizer = torch.optim.SGD([entities.requires_grad_(), relations.requires_grad_()], LEARNING_RATE)

    def distance(batch: Tensor) -> Tensor:
        ends = functional.normalize(functional.embedding(batch[:, [0, 2]], entities, sparse=True), dim=-1)
        relation = functional.embedding(batch[:, 1], relations)
        distances: Tensor = torch.linalg.vector_norm(ends[:, 0] + relation - ends[:, 1], dim=-1)
        return distances

    for _ in trange(EPOCHS, desc="TransE", disable=None):
        for batch in torch.split(facts[torch.randperm(len(facts), generator=generator)], BATCH):
            # A false triple has another chemical in its first half of the batch, another disease in the rest.
            false, half = batch.clone(), len(batch) // 2
            others = facts[torch.randint(len(facts), (len(batch),), generator=generator)]
            false[:half, 0], false[half:, 2] = others[:half, 0], others[half:, 2]
            optimizer.zero_grad()
            torch.autograd.backward((MARGIN + distance(batch) - distance(false)).relu().sum())
            optimizer.step()
            with torch.no_grad():
                relations /= relations.norm(dim=1, keepdim=True).clamp(min=1)
    return functional.normalize(entities.detach()), relations.detach()
