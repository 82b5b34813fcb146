"""Gu's system behind the extractor interface: classify the instances, merge them, post-process."""

import json
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import asdict
from itertools import product
from pathlib import Path
from typing import NamedTuple

from cid_model.bundle import Manifest
from cid_model.documents import Document
from cid_model.extractor import Extractor
from cid_model.knowledge.evidence import Knowledge
from cid_model.knowledge.mesh import Mesh
from cid_model.linguistic.descriptions import describe
from cid_model.linguistic.features import features
from cid_model.linguistic.instances import Instance, build_instances
from cid_model.linguistic.maxent import MaxEnt
from cid_model.linguistic.parser import load_parser
from cid_model.linguistic.settings import Settings, read_settings
from cid_model.linguistic.text import Article, read_articles
from cid_model.linguistic.tokens import closest_sentences
from cid_model.predictions import EvidenceSentence, Prediction
from cid_model.relations.candidates import Entity
from cid_model.relations.hypernyms import Pair, set_aside

CLASSIFIERS = "classifiers.json"
FEATURES_SHOWN = 6


class Classified(NamedTuple):
    instance: Instance
    features: list[str]
    probability: float


class GuExtractor(Extractor):
    def __init__(self, manifest: Manifest, classifiers: dict[str, MaxEnt], mesh: Mesh) -> None:
        super().__init__(manifest, "cpu", mesh)
        self.settings = read_settings(Settings, manifest.config)
        self.classifiers = classifiers  # By `Instance.level`.

    def predict(self, documents: Sequence[Document], knowledge: Knowledge | None) -> list[list[Prediction]]:
        articles = read_articles(documents, self.mesh)
        return [
            self.merge(article, self.classify(article), self.settings.post_processing) for article in articles
        ]

    def classify(self, article: Article) -> list[Classified]:
        found = (
            (one, features(article, one, self.settings)) for one in build_instances(article, self.settings)
        )
        return [
            Classified(one, names, self.classifiers[one.level].probability(names)) for one, names in found
        ]

    def merge(
        self, article: Article, classified: Sequence[Classified], post_processing: bool
    ) -> list[Prediction]:
        """A pair is as likely as its likeliest instance."""
        by_pair: defaultdict[Pair, list[Classified]] = defaultdict(list)
        for one in sorted(classified, key=lambda one: -one.probability):
            by_pair[one.instance.pair].append(one)
        predictions = [
            self._prediction(article, chemical, disease, by_pair[chemical.id, disease.id])
            for chemical, disease in product(article.chemicals, article.diseases)
        ]
        if post_processing:
            set_aside("gu", article.document, article.chemicals, article.diseases, predictions, self.mesh)
        return predictions

    def _prediction(
        self, article: Article, chemical: Entity, disease: Entity, instances: Sequence[Classified]
    ) -> Prediction:
        places = article.sentences_of(chemical), article.sentences_of(disease)
        weights: dict[int, float] = {}
        for one in instances:
            for place in one.instance.in_order:
                weights.setdefault(place.sentence, max(one.probability, 1e-6))
        weights = weights or dict.fromkeys(closest_sentences(*places), 1)
        score, strongest = 0.0, []
        if instances:
            best, names, score = instances[0]
            strongest = self.classifiers[best.level].strongest(names, FEATURES_SHOWN)
        return Prediction(
            chemical.id,
            disease.id,
            score=score,
            text_score=score,
            predicted=score >= self.threshold,
            same_sentence=not set(places[0]).isdisjoint(places[1]),
            sentences=tuple(
                EvidenceSentence(*article.sentences[index][:2], weight / sum(weights.values()))
                for index, weight in weights.items()
            ),
            attention={},
            papers={},
            features=tuple((describe(name, self.mesh), weight) for name, weight in strongest),
        )

    def save(self, folder: Path) -> None:
        (folder / CLASSIFIERS).write_text(json.dumps({k: asdict(v) for k, v in self.classifiers.items()}))


def load(folder: Path, manifest: Manifest, device: str | None, mesh: Mesh) -> GuExtractor:
    load_parser()
    stored = json.loads((folder / CLASSIFIERS).read_bytes())
    return GuExtractor(manifest, {level: MaxEnt(**fields) for level, fields in stored.items()}, mesh)
