"""The default extractor: the knowledge-attention network, calibration and the hypernym step."""

from collections.abc import Sequence
from itertools import islice
from pathlib import Path
from typing import TypeVar

import numpy as np
import torch
from torch.nn.functional import linear

from cid_model.bundle import Manifest
from cid_model.documents import Document
from cid_model.extractor import Extractor
from cid_model.knowledge.evidence import ArticleEvidence, Knowledge
from cid_model.knowledge.mesh import Mesh
from cid_model.network import storage
from cid_model.network.devices import in_batches, pick_device, reading_dtype
from cid_model.network.encoder import EncoderConfig
from cid_model.predictions import EvidenceSentence, Prediction
from cid_model.relations.batch import SENTENCE_GAPS, Batch, collate
from cid_model.relations.hypernyms import set_aside
from cid_model.relations.inputs import ArticleInput, count_evidence, prepare
from cid_model.relations.network import EVIDENCE_TYPES, RelationNetwork
from cid_model.relations.precedent import Precedent, with_precedent

Number = TypeVar("Number", int, float)
MOST_SENTENCES = 3
LEAST_SENTENCE_WEIGHT = 0.1


def load(folder: Path, manifest: Manifest, device: str | None, mesh: Mesh) -> "KnowledgeAttentionExtractor":
    return KnowledgeAttentionExtractor(folder, manifest, pick_device(device), mesh)


class KnowledgeAttentionExtractor(Extractor):
    def __init__(self, folder: Path, manifest: Manifest, device: str, mesh: Mesh) -> None:
        super().__init__(manifest, device, mesh)
        self.tokenizer = storage.build_tokenizer(storage.read_vocabulary(folder))
        self.network = RelationNetwork(EncoderConfig(**manifest.config["encoder"]))
        self.network.load_state_dict(storage.read_weights(folder))
        self.network.to(device).eval().encoder.to(reading_dtype(device))
        self.precedent = Precedent.load(folder, device) if manifest.format_version > 1 else None
        # For each score, a weight for each opinion, and an intercept.
        self.calibration = torch.tensor(manifest.config["calibration"], device=device)

    def predict(self, documents: Sequence[Document], knowledge: Knowledge | None) -> list[list[Prediction]]:
        def score(indices: list[int]) -> list[list[Prediction]]:
            views = [known.for_article(documents[index].pmid) for index in indices]
            return self._score([inputs[index] for index in indices], views)

        known = knowledge or Knowledge()
        inputs = {n: a for n, a in enumerate(prepare(documents, self.tokenizer, self.mesh)) if a}
        # Pairs take memory as tokens do, so a crowded article counts as a long one.
        sizes = [max(len(a.tokens), len(a.chemicals) * len(a.diseases) // 4) for a in inputs.values()]
        scored = in_batches(score, list(inputs), sizes, self.device)
        results: list[list[Prediction]] = [[] for _ in documents]
        for (index, article), predictions in zip(inputs.items(), scored, strict=True):
            rule = self.manifest.config["hypernyms"]
            set_aside(rule, documents[index], article.chemicals, article.diseases, predictions, self.mesh)
            results[index] = predictions
        return results

    @torch.inference_mode()
    def _score(self, articles: list[ArticleInput], views: list[ArticleEvidence]) -> list[list[Prediction]]:
        batch = collate(articles)
        on_device = batch.to(self.device)
        reading = self.network.read(on_device)
        # Counted only now, while a GPU is busy reading.
        known = count_evidence(articles, views, self.mesh)
        counts = torch.from_numpy(known).to(self.device)
        logits, attention = self.network.opinions(reading, on_device, counts)
        informed = torch.tensor([view.size > 0 for view in views], device=self.device)
        if self.precedent:
            logits = with_precedent(logits, self.precedent.opinions(articles, views, on_device, counts))
        scores = linear(logits.flatten(1), self.calibration[:, :-1], self.calibration[:, -1]).sigmoid()
        scores[:, 0] = scores[:, 0].where(informed[on_device.pairs[:, 2]], scores[:, 1])
        together = np.zeros(len(scores), bool)
        together[batch.links[batch.links[:, 4] == SENTENCE_GAPS // 2, 0].numpy()] = True
        score, text_score, therapeutic_score = scores.T.tolist()
        predictions = map(
            Prediction,
            [chemical.id for a in articles for chemical in a.chemicals for _ in a.diseases],
            [disease.id for a in articles for _ in a.chemicals for disease in a.diseases],
            score,
            text_score,
            [value >= self.threshold for value in score],
            together.tolist(),
            _evidence_sentences(articles, batch, reading.link_weights.cpu()),
            map(_by_type, attention.tolist()),
            map(_by_type, known[:, : len(EVIDENCE_TYPES) - 1].tolist()),
            therapeutic_score,
        )
        return [list(islice(predictions, len(a.chemicals) * len(a.diseases))) for a in articles]


def _by_type(values: list[Number]) -> dict[str, Number]:
    return {kind: value for kind, value in zip(EVIDENCE_TYPES, values, strict=False) if value}


def _evidence_sentences(
    articles: list[ArticleInput], batch: Batch, link_weights: torch.Tensor
) -> list[tuple[EvidenceSentence, ...]]:
    """Each pair's heaviest sentences. A link gives half its weight to the sentence of each mention."""
    spans = np.array([span for article in articles for span in article.sentences])
    first_sentence = np.cumsum([0] + [len(article.sentences) for article in articles])
    mentions, links = batch.mentions.numpy(), batch.links.numpy()
    sentence_of = mentions[:, 3] + first_sentence[mentions[:, 4]]
    keys, inverse = np.unique(links[:, :1] * len(spans) + sentence_of[links[:, 1:3]], return_inverse=True)
    weights = np.bincount(inverse.ravel(), link_weights.numpy().repeat(2) / 2)
    order = np.lexsort((-weights, keys // len(spans)))
    (pair, sentence), weights = np.divmod(keys[order], len(spans)), weights[order]
    rank = np.arange(len(pair)) - np.searchsorted(pair, pair)
    kept = (rank == 0) | ((rank < MOST_SENTENCES) & (weights >= LEAST_SENTENCE_WEIGHT))
    found = map(EvidenceSentence, *spans[sentence[kept]].T.tolist(), weights[kept].tolist())
    return [tuple(islice(found, count)) for count in np.bincount(pair[kept]).tolist()]
