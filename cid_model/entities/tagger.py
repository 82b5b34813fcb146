"""The neural mention tagger: which words name a chemical or a disease."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from tokenizers import Tokenizer
from torch import Tensor, nn

from cid_model.bundle import SHIPPED_TAGGER, read_manifest
from cid_model.documents import CHEMICAL, DISEASE, Document
from cid_model.network import storage
from cid_model.network.devices import in_batches, pick_device, reading_dtype
from cid_model.network.encoder import Encoder, EncoderConfig, padded

TYPES = (CHEMICAL, DISEASE)
OUTSIDE, BEGIN, INSIDE = range(3)
SHAPES = 12


class Span(NamedTuple):
    start: int
    end: int
    type: str
    confidence: float


@dataclass(slots=True)
class TaggerInput:
    tokens: NDArray[np.int32]  # [length, 2]: word piece, shape
    offsets: NDArray[np.int32]  # [length, 2]


def prepare(documents: Sequence[Document], tokenizer: Tokenizer) -> list[TaggerInput]:
    """The vocabulary has no capitals or spaces, so each piece's shape gives them back."""
    texts = [document.text for document in documents]
    inputs = []
    for text, encoding in zip(texts, tokenizer.encode_batch(texts), strict=True):
        offsets = np.array(encoding.offsets, np.int32)
        starts, ends = offsets.T
        capitals = np.concatenate([[0], np.fromiter(map(str.isupper, text), bool).cumsum()])
        count, leading = capitals[ends] - capitals[starts], capitals[starts + 1] > capitals[starts]
        shapes = np.minimum(count, 2) + 3 * leading + 6 * (starts == np.roll(ends, 1))
        inputs.append(TaggerInput(np.column_stack([encoding.ids, shapes]).astype(np.int32), offsets))
    return inputs


class TaggerNetwork(nn.Module):
    def __init__(self, config: EncoderConfig) -> None:
        super().__init__()
        self.encoder = Encoder(config)
        self.shapes = nn.Embedding(SHAPES, config.size)
        nn.init.zeros_(self.shapes.weight)
        self.classifier = nn.Linear(config.size, 3 * len(TYPES))

    def forward(self, tokens: Tensor) -> Tensor:
        """Logits [articles, length, types, 3]. Each type has its own, as most corpora mark only one."""
        states = self.encoder(tokens[..., 0], self.shapes(tokens[..., 1]))
        logits: Tensor = self.classifier(states.float()).float().unflatten(-1, (len(TYPES), 3))
        return logits


class Tagger:
    def __init__(self, network: TaggerNetwork, vocabulary: Sequence[str], device: str) -> None:
        self.network = network.to(device).eval()
        self.network.encoder.to(reading_dtype(device))
        self.tokenizer = storage.build_tokenizer(vocabulary)
        self.continues_word = np.array([piece.startswith("##") for piece in vocabulary])
        self.device = device

    @classmethod
    def load(cls, path: Path | None = None, device: str | None = None) -> "Tagger":
        folder = Path(path or SHIPPED_TAGGER)
        network = TaggerNetwork(EncoderConfig(**read_manifest(folder).config["encoder"]))
        network.load_state_dict(storage.read_weights(folder))
        return cls(network, storage.read_vocabulary(folder), pick_device(device))

    def spans(self, documents: Sequence[Document], least: float = 0.5) -> list[list[Span]]:
        """Runs of whole words that are in a mention with probability `least` or more, in reading order."""

        @torch.inference_mode()
        def run(batch: list[TaggerInput]) -> list[list[Span]]:
            tokens = torch.from_numpy(padded([article.tokens for article in batch])).to(self.device)
            tables = self.network(tokens).softmax(-1).cpu().numpy()
            return [self._decode(article, table, least) for article, table in zip(batch, tables, strict=True)]

        inputs = prepare(documents, self.tokenizer)
        return in_batches(run, inputs, [len(article.tokens) for article in inputs], self.device)

    def _decode(self, article: TaggerInput, table: NDArray[np.float32], least: float) -> list[Span]:
        # The first and last pieces are [CLS] and [SEP].
        heads = np.flatnonzero(~self.continues_word[article.tokens[:, 0]])[1:]
        starts, ends = article.offsets[heads[:-1], 0], article.offsets[heads[1:] - 1, 1]
        words = table[heads[:-1]]
        marked = 1 - words[..., OUTSIDE]
        kinds, confidence = marked.argmax(1), marked.max(1)
        spans: list[Span] = []
        previous = -2
        for word in np.flatnonzero(confidence >= least).tolist():
            kind = kinds[word]
            span = Span(int(starts[word]), int(ends[word]), TYPES[kind], float(confidence[word]))
            goes_on = word == previous + 1 and words[word, kind, INSIDE] > words[word, kind, BEGIN]
            if goes_on and spans[-1].type == span.type:
                spans[-1] = spans[-1]._replace(
                    end=span.end, confidence=max(spans[-1].confidence, span.confidence)
                )
            else:
                spans.append(span)
            previous = word
        return spans
