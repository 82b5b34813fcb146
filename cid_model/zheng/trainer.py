"""RMSprop over shuffled pairs, keeping the epoch that is best on the held-out tenth."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn import functional

from cid_model.evaluation.scores import Counts, count
from cid_model.zheng.examples import Examples
from cid_model.zheng.network import Network
from cid_model.zheng.scoring import THRESHOLD, read_pairs, score


class Split(NamedTuple):
    examples: Examples
    slots: NDArray[np.int64]


class Trainer:
    def __init__(self, network: Network, train: Split, held_out: Split) -> None:
        self.network, self.train, self.held_out = network, train, held_out
        self.settings = network.settings
        self.device = network.beta.device
        self.labels = torch.from_numpy(train.examples.labels).to(self.device)
        self.slots = torch.from_numpy(train.slots).to(self.device)
        self.random = np.random.default_rng(self.settings.seed)
        self.optimizer = torch.optim.RMSprop(network.parameters(), self.settings.learning_rate, alpha=0.9)
        self.history: list[Counts] = []
        self.best: dict[str, Tensor] = {}
        self.best_epoch = 0

    @property
    def finished(self) -> bool:
        since_best = len(self.history) - self.best_epoch
        return len(self.history) >= self.settings.epochs or since_best >= self.settings.patience

    def epoch(self) -> Iterator[None]:
        """Yields after each step."""
        self.network.train()
        order = self.random.permutation(len(self.labels))
        size = min(self.settings.batch, len(order))
        for batch in order[: len(order) // size * size].reshape(-1, size):
            self.optimizer.zero_grad()
            text = read_pairs(self.network, self.train.examples, batch.tolist())
            logits, _ = self.network.classify(text, self.slots[batch])
            torch.autograd.backward(functional.cross_entropy(logits, self.labels[batch]))
            self.optimizer.step()
            yield

        found = score(self.network, *self.held_out).scores >= THRESHOLD
        counts = count(set(self.held_out.examples.labels.nonzero()[0]), set(found.nonzero()[0]))
        if all(counts.f1 >= earlier.f1 for earlier in self.history):
            self.best = {name: weight.clone() for name, weight in self.network.state_dict().items()}
            self.best_epoch = len(self.history) + 1
        self.history.append(counts)
