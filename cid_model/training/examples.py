"""Articles with what the relation network should say about each of their pairs."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np
import torch
from tokenizers import Tokenizer
from torch import Tensor

from cid_model.documents import Document, RelationType
from cid_model.knowledge.evidence import Knowledge
from cid_model.knowledge.mesh import Mesh
from cid_model.relations.batch import Batch, collate
from cid_model.relations.candidates import Entity
from cid_model.relations.inputs import ArticleInput, Floats, Ints, count_evidence, prepare

UNKNOWN = float("nan")


@dataclass(slots=True)
class Example:
    document: Document
    article: ArticleInput
    counts: Ints  # [pairs, COUNTS], without the article's own curation
    targets: Floats  # [pairs, 2]: induces, treats; UNKNOWN is left out of the loss

    @property
    def has_relation(self) -> bool:
        return bool(np.nansum(self.targets))

    @property
    def causes(self) -> list[tuple[Entity, Entity]]:
        pairs = zip(self.article.pairs, self.targets[:, 0], strict=True)
        return [pair for pair, induces in pairs if induces == 1]


Labeller = Callable[[Document, ArticleInput], list[tuple[float, float]]]


def annotated(document: Document, article: ArticleInput) -> list[tuple[float, float]]:
    """A corpus that lists every relation: a pair that it doesn't list is none."""
    listed = {(r.chemical, r.disease, r.type) for r in document.relations}
    return [
        ((c.id, d.id, RelationType.CID) in listed, (c.id, d.id, RelationType.THERAPEUTIC) in listed)
        for c, d in article.pairs
    ]


def causes_only(document: Document, article: ArticleInput) -> list[tuple[float, float]]:
    """A corpus that says nothing of cures, except that a cause is seldom one."""
    return [(induces, 0 if induces else UNKNOWN) for induces, _ in annotated(document, article)]


def decided(document: Document, article: ArticleInput) -> list[tuple[float, float]]:
    """A team's training export: a score of 0 is a rejection, and a pair without a line was not judged."""
    labels = {
        (r.chemical, r.disease): (0, 1) if r.type == RelationType.THERAPEUTIC else (float(r.score != 0), 0)
        for r in document.relations
    }
    return [labels.get((c.id, d.id), (UNKNOWN, UNKNOWN)) for c, d in article.pairs]


def stacked(examples: Sequence[Example], device: str) -> tuple[Batch, Tensor, Tensor]:
    """The articles, their counts and their targets."""
    counts = torch.from_numpy(np.concatenate([example.counts for example in examples])).to(device)
    targets = torch.from_numpy(np.concatenate([example.targets for example in examples])).to(device)
    return collate([example.article for example in examples]).to(device), counts, targets


def by_article(rows: Floats, examples: Sequence[Example]) -> list[Floats]:
    """Cut a table with a row for each pair."""
    return np.split(rows, np.cumsum([len(example.targets) for example in examples])[:-1])


def relabelled(examples: Sequence[Example], targets: Floats) -> list[Example]:
    parts = zip(examples, by_article(targets, examples), strict=True)
    return [replace(example, targets=part) for example, part in parts]


def build_examples(
    documents: Sequence[Document], label: Labeller, tokenizer: Tokenizer, knowledge: Knowledge, mesh: Mesh
) -> list[Example]:
    return [
        Example(
            document,
            article,
            count_evidence([article], [knowledge.for_article(document.pmid)], mesh),
            np.array(label(document, article), np.float32),
        )
        for document, article in zip(documents, prepare(documents, tokenizer, mesh), strict=True)
        if article
    ]
