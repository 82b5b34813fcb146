"""RMSprop over shuffled pairs, keeping the epoch that is best on the held-out tenth."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn import functional

from cid_model.evaluation.scores import Counts, count
from cid_model.network.encoder import padded
from cid_model.zheng.examples import Examples
from cid_model.zheng.network import Network
from cid_model.zheng.scoring import THRESHOLD, read_pairs, score

SENTENCE_STEP, WORD_STEP = 8, 32  # Batches are padded to multiples, so that a few CUDA graphs serve all.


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
        self.optimizer = torch.optim.RMSprop(
            network.parameters(),
            self.settings.learning_rate,
            alpha=0.9,
            capturable=self.device.type == "cuda",
        )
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
        yield from self._steps(order[: len(order) // size * size].reshape(-1, size))

        found = score(self.network, *self.held_out).scores >= THRESHOLD
        counts = count(set(self.held_out.examples.labels.nonzero()[0]), set(found.nonzero()[0]))
        if all(counts.f1 >= earlier.f1 for earlier in self.history):
            self.best = {name: weight.clone() for name, weight in self.network.state_dict().items()}
            self.best_epoch = len(self.history) + 1
        self.history.append(counts)

    def _steps(self, batches: NDArray[np.int64]) -> Iterator[None]:
        for batch in batches:
            self.optimizer.zero_grad()
            self._learn(read_pairs(self.network, self.train.examples, batch), torch.from_numpy(batch))
            yield

    def _learn(self, text: Tensor, batch: Tensor) -> None:
        logits, _ = self.network.classify(text, self.slots[batch])
        torch.autograd.backward(functional.cross_entropy(logits, self.labels[batch]))
        self.optimizer.step()


class GraphTrainer(Trainer):
    """On a GPU, launching a step's thousand small kernels takes longer than running them, so replay them."""

    def __init__(self, network: Network, train: Split, held_out: Split) -> None:
        super().__init__(network, train, held_out)
        rows = padded(train.examples.rows)
        longest = np.array([len(sentence) for sentence in train.examples.sentences])[rows].max(1)
        sizes, steps = np.stack([(rows != 0).sum(1), longest], 1), np.array([SENTENCE_STEP, WORD_STEP])
        self.sizes = sizes + -sizes % steps
        self.rows = torch.from_numpy(rows).to(self.device)
        self.sentences = torch.from_numpy(padded(train.examples.sentences)).to(self.device)
        self.batch = torch.zeros(min(self.settings.batch, len(rows)), dtype=torch.int64, device=self.device)
        self.graphs: dict[tuple[int, ...], torch.cuda.CUDAGraph] = {}
        self.stream = torch.cuda.Stream(self.device)  # type: ignore[no-untyped-call]
        self.memory = torch.cuda.graph_pool_handle()  # Shared: nothing in it outlives a step.

    def _steps(self, batches: NDArray[np.int64]) -> Iterator[None]:
        on_device = torch.from_numpy(batches).to(self.device)
        self.stream.wait_stream(torch.cuda.current_stream(self.device))
        for batch, shape in zip(on_device, map(tuple, self.sizes[batches].max(1).tolist()), strict=True):
            with torch.cuda.stream(self.stream):
                self.batch.copy_(batch)
                if shape in self.graphs:
                    self.graphs[shape].replay()
                else:
                    self._padded_step(*shape)
                    self.graphs[shape] = self._record(shape)
            yield
        self.stream.synchronize()

    def _record(self, shape: tuple[int, ...]) -> torch.cuda.CUDAGraph:
        graph = torch.cuda.CUDAGraph()
        graph.capture_begin(self.memory)
        self._padded_step(*shape)
        graph.capture_end()
        return graph

    def _padded_step(self, sentences: int, words: int) -> None:
        rows = self.rows[self.batch, :sentences]
        vectors = self.network.read_sentences(self.sentences[rows.flatten(), :words])
        self._learn(self.network.read_articles(vectors.view(*rows.shape, -1), rows != 0), self.batch)
        self.optimizer.zero_grad()
