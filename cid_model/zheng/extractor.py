"""Zheng's network behind the extractor interface, and its bundle."""

import json
from collections.abc import Iterator, Sequence
from itertools import count
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from safetensors.torch import load_file, save_file

from cid_model.bundle import Manifest
from cid_model.documents import CHEMICAL, DISEASE, Document
from cid_model.extractor import Extractor
from cid_model.knowledge.evidence import Knowledge
from cid_model.knowledge.mesh import Mesh
from cid_model.linguistic.parser import load_parser
from cid_model.linguistic.settings import read_settings
from cid_model.linguistic.tokens import closest_sentences
from cid_model.network.devices import pick_device
from cid_model.network.storage import WEIGHTS
from cid_model.predictions import EvidenceSentence, Prediction
from cid_model.relations.hypernyms import set_aside
from cid_model.zheng.examples import NULL_ROW, RELATIONS, build_examples, count_papers, relation_slots
from cid_model.zheng.network import Network
from cid_model.zheng.scoring import THRESHOLD, Scores, score
from cid_model.zheng.settings import Settings
from cid_model.zheng.text import Article, read_article
from cid_model.zheng.vocabulary import Vocabulary

VOCABULARY = "vocabulary.json"
ARTICLES_AT_ONCE = 64


class ZhengExtractor(Extractor):
    def __init__(self, manifest: Manifest, network: Network, vocabulary: Vocabulary, mesh: Mesh) -> None:
        super().__init__(manifest, str(network.beta.device), mesh)
        self.network, self.vocabulary = network, vocabulary

    def predict(self, documents: Sequence[Document], knowledge: Knowledge | None) -> list[list[Prediction]]:
        settings = self.network.settings
        found: list[list[Prediction]] = []
        for start in range(0, len(documents), ARTICLES_AT_ONCE):
            chunk = documents[start : start + ARTICLES_AT_ONCE]
            articles = [read_article(document, self.mesh, settings.parts_of_speech) for document in chunk]
            papers = count_papers(articles, knowledge, self.evidence_types)
            scores = score(self.network, build_examples(articles, self.vocabulary), relation_slots(papers))
            found += to_predictions(articles, scores, papers, settings.post_processing, self.mesh)
        return found


def to_predictions(
    articles: Sequence[Article], scores: Scores, papers: NDArray[np.int64], post_processing: bool, mesh: Mesh
) -> Iterator[list[Prediction]]:
    rows, slots = count(), relation_slots(papers).tolist()
    for article in articles:
        predictions = []
        for (chemical, disease), row in zip(article.pairs, rows, strict=False):
            places = article.places[CHEMICAL, chemical.id], article.places[DISEASE, disease.id]
            # The network weighs no sentences, so those that bring the two together stand as the evidence.
            shown = closest_sentences(*places)
            attention: dict[str, float] = {}
            if scores.weights is not None:
                for slot, weight in zip(slots[row], scores.weights[row].tolist(), strict=True):
                    attention[RELATIONS[slot]] = attention.get(RELATIONS[slot], 0) + weight
            predictions.append(
                Prediction(
                    chemical.id,
                    disease.id,
                    score=float(scores.scores[row]),
                    text_score=float(scores.text_scores[row]),
                    predicted=bool(scores.scores[row] >= THRESHOLD),
                    same_sentence=not set(places[0]).isdisjoint(places[1]),
                    sentences=tuple(EvidenceSentence(*article.spans[i], 1 / len(shown)) for i in shown),
                    attention=attention,
                    papers={
                        RELATIONS[slot]: int(papers[row, slot]) for slot in slots[row] if slot != NULL_ROW
                    },
                )
            )
        if post_processing:
            set_aside("zheng", article.document, article.chemicals, article.diseases, predictions, mesh)
        yield predictions


def save(folder: Path, network: Network, vocabulary: Vocabulary) -> None:
    # Copies, because cuDNN keeps an LSTM's weights in one buffer and safetensors refuses shared memory.
    save_file({name: w.to("cpu", copy=True) for name, w in network.state_dict().items()}, folder / WEIGHTS)
    (folder / VOCABULARY).write_text(json.dumps({"words": [*vocabulary.words], "tags": [*vocabulary.tags]}))


def load(folder: Path, manifest: Manifest, device: str | None, mesh: Mesh) -> ZhengExtractor:
    settings = read_settings(Settings, manifest.config)
    if settings.parts_of_speech:
        load_parser()
    vocabulary = Vocabulary(**json.loads((folder / VOCABULARY).read_bytes()))
    network = Network(settings, len(vocabulary.words), len(vocabulary.tags))
    network.load_state_dict(load_file(folder / WEIGHTS))
    return ZhengExtractor(manifest, network.to(pick_device(device)), vocabulary, mesh)
