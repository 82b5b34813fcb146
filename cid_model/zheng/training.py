"""`cid-model train zheng2018`."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import nn
from tqdm import tqdm

from cid_model import bundle
from cid_model.documents import Document
from cid_model.formats import read_documents
from cid_model.knowledge.ctd import evidence_rows
from cid_model.knowledge.evidence import INFERRED, MARKER, THERAPEUTIC, EvidenceRow, Knowledge
from cid_model.knowledge.mesh import Mesh, shipped_mesh
from cid_model.linguistic.figures import paper_figures, print_rows
from cid_model.linguistic.settings import read_settings
from cid_model.network.devices import pick_device
from cid_model.zheng.examples import build_examples, count_papers, relation_slots
from cid_model.zheng.extractor import save, to_predictions
from cid_model.zheng.inferred import inferred_rows
from cid_model.zheng.network import Network
from cid_model.zheng.pretrained import relation_vectors, text_vectors
from cid_model.zheng.scoring import THRESHOLD, Scores, score
from cid_model.zheng.settings import Settings
from cid_model.zheng.text import Article, read_article
from cid_model.zheng.trainer import Split, Trainer
from cid_model.zheng.vocabulary import Vocabulary
from cid_model.zheng.word2vec import Vectors

FOLDS = 10
PAPER_PROTOCOL = "the paper's protocol: each article's own CTD rows are left in"
OUR_PROTOCOL = "our protocol: each article's own CTD rows are left out"


@dataclass(frozen=True)
class Data:
    settings: Settings
    train: list[Article]
    held_out: list[Article]
    test: list[Article]
    rows: list[EvidenceRow]
    knowledge: Knowledge

    @property
    def evidence_types(self) -> list[str]:
        if self.settings.knowledge == "none":
            return []
        return [MARKER, THERAPEUTIC, INFERRED] if self.settings.inferred else [MARKER, THERAPEUTIC]

    def papers(self, articles: Sequence[Article]) -> np.ndarray:
        return count_papers(articles, self.knowledge, self.evidence_types, self.settings.own_curation)

    def split(self, articles: Sequence[Article], vocabulary: Vocabulary) -> Split:
        return Split(build_examples(articles, vocabulary), relation_slots(self.papers(articles)))


def train(config: dict[str, Any], corpora: Path, output: Path, device: str | None) -> None:
    settings, mesh, device = read_settings(Settings, config), shipped_mesh(), pick_device(device)
    data = read_data(settings, corpora, mesh)
    network, vocabulary = initial_network(data, corpora, mesh, output.parent / "pretrained")

    trainer = Trainer(
        network.to(device), data.split(data.train, vocabulary), data.split(data.held_out, vocabulary)
    )
    while not trainer.finished:
        epoch = len(trainer.history) + 1
        for _ in tqdm(trainer.epoch(), f"Epoch {epoch}", len(trainer.labels) // settings.batch, disable=None):
            pass
        tqdm.write(f"Epoch {epoch}: F1 {trainer.history[-1].f1:.1%} on the held-out tenth")
    network.load_state_dict(trainer.best)

    figures: dict[str, Any] = {"held_out_f1": [round(counts.f1, 4) for counts in trainer.history]}
    if data.test:
        figures |= test_figures(data, score(network, *data.split(data.test, vocabulary)), mesh)
    with bundle.writing(output, written := manifest(data, figures)) as folder:
        save(folder, network, vocabulary)
    print(f"Figures under {written.figures['protocol']}.")
    print_rows(figures)


def read_data(settings: Settings, corpora: Path, mesh: Mesh) -> Data:
    def read(names: Sequence[str]) -> list[Article]:
        documents: list[Document] = [d for name in names if name for d in read_documents(corpora / name)]
        progress = tqdm(documents, "Tagging", disable=None)
        return [read_article(document, mesh, settings.parts_of_speech) for document in progress]

    if not 0 <= settings.fold < FOLDS or min(settings.epochs, settings.patience) < 1:
        raise ValueError(f"fold must be from 0 to {FOLDS - 1}, and epochs and patience at least 1.")
    rows = list(evidence_rows(corpora / settings.ctd, mesh)) if settings.ctd else []
    rows += inferred_rows(corpora / settings.inferred, mesh) if settings.inferred else ()
    if settings.knowledge != "none" and not rows:
        raise ValueError('Name CTD\'s file in the config, or set knowledge to "none".')

    articles = read(settings.train)
    folds = np.random.default_rng(settings.seed).permutation(len(articles)) % FOLDS
    train = [article for article, fold in zip(articles, folds, strict=True) if fold != settings.fold]
    held_out = [article for article, fold in zip(articles, folds, strict=True) if fold == settings.fold]
    if not any(article.pairs for article in train):
        raise ValueError("The training files have no article with a linked chemical and a linked disease.")
    return Data(settings, train, held_out, read([settings.test]), rows, Knowledge(rows))


def initial_network(data: Data, corpora: Path, mesh: Mesh, cache: Path) -> tuple[Network, Vocabulary]:
    settings = data.settings
    words = tags = Vectors(np.array([], str), np.zeros((0, 1), np.float32))
    if settings.unlabelled:
        words, tags = text_vectors(corpora / settings.unlabelled, settings, mesh, cache)
    seen = [{word for sentence in article.sentences for word in sentence} for article in data.train]
    # Words of a single article stay unknown, which teaches the network what to make of a new one.
    articles = Counter(text for article in seen for text in {word.text for word in article})
    vocabulary = Vocabulary(
        [*words.names.tolist(), *sorted(text for text, number in articles.items() if number > 1)],
        [*tags.names.tolist(), *sorted({word.tag for article in seen for word in article})],
    )

    torch.manual_seed(settings.seed)
    network = Network(settings, len(vocabulary.words), len(vocabulary.tags))
    _fill(network.words, vocabulary.words, words)
    if network.tags:
        _fill(network.tags, vocabulary.tags, tags)
    if network.relations and settings.relation_vectors == "transe":
        scored = {article.document.pmid for article in data.test}
        rows = [row for row in data.rows if not row.pmids or not scored.issuperset(row.pmids)]
        network.relations.weight.data[:] = torch.from_numpy(
            relation_vectors(rows, settings.knowledge_size, cache)
        )
    return network, vocabulary


def _fill(embedding: nn.Embedding, rows: dict[str, int], vectors: Vectors) -> None:
    if len(vectors.names):
        embedding.weight.data[[rows[name] for name in vectors.names]] = torch.from_numpy(vectors.table)


def test_figures(data: Data, scores: Scores, mesh: Mesh) -> dict[str, Any]:
    def figures(post_processing: bool) -> dict[str, Any]:
        predictions = to_predictions(data.test, scores, data.papers(data.test), post_processing, mesh)
        return paper_figures(
            [article.document for article in data.test], list(predictions), data.knowledge, mesh
        )

    return {"test": figures(data.settings.post_processing), "test_before_post_processing": figures(False)}


def manifest(data: Data, figures: dict[str, Any]) -> bundle.Manifest:
    settings = data.settings
    leaky = settings.own_curation and settings.knowledge != "none"
    return bundle.Manifest(
        name="Zheng 2018, trained under the paper's protocol" if leaky else "Zheng 2018",
        system=settings.system,
        config=asdict(settings),
        threshold=THRESHOLD,
        evidence_types=data.evidence_types,
        data=[
            name for name in (*settings.train, settings.unlabelled, settings.ctd, settings.inferred) if name
        ],
        seed=settings.seed,
        figures={"protocol": PAPER_PROTOCOL if leaky else OUR_PROTOCOL, **figures},
    )
