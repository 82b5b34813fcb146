"""A second opinion, from what curators have done before with these concepts and with articles like this.

Whether a stated effect is curated, and under which of several near concepts, is more habit than language.
"""

import json
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

import numpy as np
import safetensors.torch
import torch
from torch import Tensor

from cid_model.knowledge.evidence import MARKER, ArticleEvidence
from cid_model.network.forest import Forest
from cid_model.relations.batch import Batch
from cid_model.relations.candidates import Entity
from cid_model.relations.inputs import ArticleInput, Floats, Ints
from cid_model.relations.network import profile_features

TREES = "precedent.safetensors"
CONCEPTS = "concepts.json"
CITATIONS = 8  # The columns of `citations`.
VETO_FROM = 2


@dataclass
class Habits:
    """What the training articles show, apart from any one pair."""

    # Abstracts that mention the concept, labelled ones that do, and those where it is in a relation.
    concepts: dict[str, list[int]]
    words: Floats  # How much each word piece speaks for an article having a relation at all.

    def describe(self, articles: Sequence[ArticleInput]) -> tuple[Floats, Floats]:
        """A row for each entity, and a number for each article."""
        entities = [self._entity(entity) for a in articles for entity in a.chemicals + a.diseases]
        topics = [self.words[bag].sum() / len(bag) ** 0.5 for bag in map(word_bag, articles)]
        return np.array(entities, np.float32), np.array(topics, np.float32)

    def _entity(self, entity: Entity) -> tuple[float, ...]:
        mentioned, labelled, related = self.concepts.get(entity.current, (0, 0, 0))
        names = {mention.text.lower() for mention in entity.mentions}
        return mentioned, labelled, (related + 0.6) / (labelled + 3), len(names), max(map(len, names))


def word_bag(article: ArticleInput) -> Ints:
    return np.unique(article.tokens[:, 0])


def citations(article: ArticleInput, evidence: ArticleEvidence) -> Floats:
    """How the papers that CTD cites for both ends of each pair bear on this article: [pairs, CITATIONS].

    One that is cited for several of the article's pairs is likely a study of the same kind, so it tells
    much whether it has this pair as cause and effect.
    """
    chemicals, diseases = (
        [(entity.current, evidence.literature(entity.current)) for entity in group]
        for group in (article.chemicals, article.diseases)
    )
    shared = [[left & right for _, right in diseases] for _, left in chemicals]
    alike = {pmid for pmid, count in Counter(chain.from_iterable(chain(*shared))).items() if count > 1}
    by_disease = [len(frozenset().union(*column)) for column in zip(*shared, strict=True)]
    cells: list[int] = []
    for (chemical, left), row in zip(chemicals, shared, strict=True):
        by_chemical = len(frozenset().union(*row))
        for (disease, right), both, others in zip(diseases, row, by_disease, strict=True):
            causes = evidence.papers(chemical, disease, MARKER)
            agreeing = evidence.papers_within(chemical, disease, MARKER, alike) if causes else 0
            cells += (
                evidence.size, len(left), len(right), agreeing, len(both & alike) - agreeing,
                len(both) - causes, by_chemical - causes, others - causes,
            )  # fmt: skip
    return np.array(cells, np.float32).reshape(-1, CITATIONS)


def tree_features(
    habits: Habits,
    articles: Sequence[ArticleInput],
    views: Sequence[ArticleEvidence],
    batch: Batch,
    counts: Tensor,
) -> Tensor:
    """[2, pairs, columns]: with knowledge, and without."""
    tables = (*habits.describe(articles), np.concatenate(list(map(citations, articles, views))))
    entities, topics, cited = (torch.from_numpy(table).to(counts.device) for table in tables)
    chemical, disease, article = batch.pairs.T
    mentioned = entities[batch.pairs[:, :2], 0]

    def features(counts: Tensor, cited: Tensor) -> Tensor:
        # Trees can't divide, and a concept that is much mentioned but little cited is seldom curated.
        rates = (cited[:, 1:3] + 1) / (mentioned + 1)
        ends = entities[chemical], entities[disease]
        return torch.column_stack([profile_features(counts, batch), *ends, topics[article], cited, rates])

    return torch.stack([features(counts, cited), features(counts * 0, cited * 0)])


def with_precedent(opinions: Tensor, precedent: Tensor) -> Tensor:
    """Add to the network's opinions: [pairs, scores, 4]: reader, profile, precedent, veto.

    Only the reader sees a denial, so where its logit lies far below the precedent's, it gets an extra say.
    """
    return torch.dstack([opinions, precedent, (precedent - opinions[..., 0] - VETO_FROM).relu()])


@dataclass
class Precedent:
    habits: Habits
    forests: list[Forest]  # Induces, induces by the text alone, treats.

    def opinions(
        self, articles: Sequence[ArticleInput], views: Sequence[ArticleEvidence], batch: Batch, counts: Tensor
    ) -> Tensor:
        """Logits [pairs, forests]."""
        informed, alone = tree_features(self.habits, articles, views, batch, counts)
        rows = zip(self.forests, (informed, alone, informed), strict=True)
        return torch.column_stack([forest.logits(features) for forest, features in rows])

    def save(self, folder: Path) -> None:
        tables = dict(zip(Forest._fields, map(torch.stack, zip(*self.forests, strict=True)), strict=True))
        tables["words"] = torch.from_numpy(self.habits.words)
        (folder / TREES).write_bytes(safetensors.torch.save(tables))
        (folder / CONCEPTS).write_text(json.dumps(self.habits.concepts, sort_keys=True), "utf-8")

    @classmethod
    def load(cls, folder: Path, device: str) -> "Precedent":
        tables = safetensors.torch.load_file(folder / TREES)
        habits = Habits(json.loads((folder / CONCEPTS).read_bytes()), tables["words"].numpy())
        return cls(habits, list(map(Forest, *(tables[name].to(device) for name in Forest._fields))))
