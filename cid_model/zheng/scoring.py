"""Running the network over pairs, with each distinct sentence read once."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from cid_model.network.devices import by_length, token_budget
from cid_model.network.encoder import padded
from cid_model.zheng.examples import NULL_ROW, Examples
from cid_model.zheng.network import Network

THRESHOLD = 0.5  # Equation 11 takes the likelier class.


class Scores(NamedTuple):
    scores: NDArray[np.float32]  # [pairs]; 0 beyond the sentence span.
    text_scores: NDArray[np.float32]  # The same with only null relations.
    weights: NDArray[np.float32] | None  # [pairs, 4], by slot.


def read_pairs(network: Network, examples: Examples, pairs: Sequence[int]) -> Tensor:
    """A' [pairs, size] for the examples at these indices."""
    device = network.beta.device
    budget = token_budget(device.type)
    rows = [examples.rows[pair] for pair in pairs]
    needed = [examples.sentences[row] for row in np.unique(np.concatenate(rows))]

    batches = list(by_length([len(sentence) for sentence in needed], budget))
    tokens = (torch.from_numpy(padded([needed[index] for index in batch])) for batch in batches)
    sentences = torch.cat([network.read_sentences(batch.to(device)) for batch in tokens])
    position = np.zeros(len(examples.sentences), np.int64)
    position[np.unique(np.concatenate(rows))[np.concatenate(batches)]] = np.arange(len(needed))

    texts = []
    batches = list(by_length([len(row) for row in rows], budget))
    for batch in batches:
        table = padded([rows[index] for index in batch])[:, : len(rows[batch[-1]])]
        present = torch.from_numpy(table != 0).to(device)
        texts.append(network.read_articles(sentences[torch.from_numpy(position[table])], present))
    return torch.cat(texts)[torch.from_numpy(np.argsort(np.concatenate(batches)))]


@torch.no_grad()
def score(network: Network, examples: Examples, slots: NDArray[np.int64]) -> Scores:
    if not examples.rows:
        return Scores(np.zeros(0, np.float32), np.zeros(0, np.float32), None)
    network.eval()
    text = read_pairs(network, examples, range(len(examples.rows)))
    relations = torch.from_numpy(slots).to(text.device)
    logits, weights = network.classify(text, relations)
    text_logits, _ = network.classify(text, torch.full_like(relations, NULL_ROW))
    within = examples.distances < network.settings.span
    scores, text_scores = (each.softmax(-1)[:, 1].cpu().numpy() * within for each in (logits, text_logits))
    return Scores(scores, text_scores, None if weights is None else weights.cpu().numpy())
