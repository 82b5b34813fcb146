"""Several articles as flat tensors, with no Python loop over pairs.

A *link* is one mention of a pair's chemical with one mention of its disease.
"""

from collections.abc import Sequence
from dataclasses import dataclass, fields

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from cid_model.network.encoder import padded
from cid_model.relations.inputs import ArticleInput

MOST_LINKS = 40_000  # For one article. Past it each pair keeps its nearest links, which bounds memory.
TOKEN_GAPS = np.array([-64, -32, -16, -10, -6, -4, -3, -2, -1, 0, 1, 2, 3, 4, 5, 7, 11, 17, 33, 65])
SENTENCE_GAPS = 9
FEATURES = 40

Longs = NDArray[np.int64]


@dataclass
class Batch:
    entities: int
    tokens: Tensor  # [articles, length, 4]
    mentions: Tensor  # [mentions, 5]: entity, first token, last token, sentence, article
    pairs: Tensor  # [pairs, 3]: chemical entity, disease entity, article
    links: Tensor  # [links, 5]: pair, chemical mention, disease mention, token gap, sentence gap
    hierarchy: Tensor  # [edges, 2]: a general pair and a more specific one
    features: Tensor  # [pairs, FEATURES]

    def to(self, device: str) -> "Batch":
        tensors = (getattr(self, field.name) for field in fields(self)[1:])
        return Batch(self.entities, *(tensor.to(device, non_blocking=True) for tensor in tensors))


def _starts(counts: Longs) -> Longs:
    return np.cumsum(counts) - counts


def _ranges(counts: Longs) -> tuple[Longs, Longs]:
    """For groups of these sizes, each member's group and its place in the group."""
    group = np.repeat(np.arange(len(counts)), counts)
    return group, np.arange(len(group)) - _starts(counts)[group]


def _products(left: Longs, right: Longs) -> tuple[Longs, Longs, Longs]:
    """Each group's every left member with every right member: group, left place, right place."""
    group, place = _ranges(left * right)
    return group, place // right[group], place % right[group]


def collate(articles: Sequence[ArticleInput]) -> Batch:
    chemicals = np.array([len(article.chemicals) for article in articles])
    diseases = np.array([len(article.diseases) for article in articles])
    first_entity = _starts(chemicals + diseases)
    owner, _ = _ranges(np.array([len(article.mentions) for article in articles]))
    mentions = np.column_stack([np.concatenate([article.mentions for article in articles]), owner])
    mentions[:, 0] += first_entity[owner]
    counts = np.bincount(mentions[:, 0])

    article, row, column = _products(chemicals, diseases)
    chemical = first_entity[article] + row
    disease = first_entity[article] + chemicals[article] + column
    pair, left, right = _products(counts[chemical], counts[disease])
    left += _starts(counts)[chemical][pair]
    right += _starts(counts)[disease][pair]
    after, before = mentions[right, 1] - mentions[left, 2], mentions[right, 2] - mentions[left, 1]
    token_gap = np.maximum(after, 0) + np.minimum(before, 0)
    sentence_gap = mentions[right, 3] - mentions[left, 3]
    reach = SENTENCE_GAPS // 2
    gaps = np.searchsorted(TOKEN_GAPS, token_gap, "right"), sentence_gap.clip(-reach, reach) + reach
    links = np.column_stack([pair, left, right, *gaps])

    sizes = counts[chemical] * counts[disease]
    crowded = np.bincount(article, sizes) > MOST_LINKS
    if crowded.any():
        allowed = np.where(crowded, np.maximum(MOST_LINKS // (chemicals * diseases), 1), MOST_LINKS)
        nearest = np.lexsort((abs(token_gap), abs(sentence_gap), pair))
        links = links[nearest[_ranges(sizes)[1] < allowed[article[pair]]]]

    edges = np.concatenate([a.hierarchy + first for a, first in zip(articles, first_entity, strict=True)])
    entity = _entity_features(
        articles, mentions, counts, edges, np.column_stack([chemicals, diseases]).ravel()
    )
    firsts, same = _starts(sizes), sentence_gap == 0
    closeness = [
        np.minimum.reduceat(abs(token_gap), firsts),
        np.minimum.reduceat(abs(sentence_gap), firsts),
        np.add.reduceat(same, firsts),
        np.add.reduceat(abs(sentence_gap) == 1, firsts),
        np.add.reduceat(same & (mentions[left, 3] == 0), firsts),
        np.add.reduceat(same & (token_gap > 0) & (token_gap < 6), firsts),
        np.add.reduceat(same & (token_gap < 0) & (token_gap > -6), firsts),
        np.array([len(a.sentences) for a in articles])[article],
    ]
    features = np.column_stack([entity[chemical], entity[disease], np.log1p(closeness).T])
    tables = (
        padded([a.tokens for a in articles]),
        mentions,
        np.column_stack([chemical, disease, article]),
        links,
        _pair_hierarchy(articles, chemicals, diseases),
        features.astype(np.float32),
    )
    return Batch(len(counts), *map(torch.from_numpy, tables))


def _entity_features(
    articles: Sequence[ArticleInput], mentions: Longs, counts: Longs, edges: Longs, groups: Longs
) -> NDArray[np.float64]:
    """How prominent each entity is among its kind, and where it stands in MeSH: [entities, 16]."""
    group, rank = _ranges(groups)
    first, last = mentions[_starts(counts), 3], mentions[np.cumsum(counts) - 1, 3]
    final = np.array([max(len(article.sentences) - 1, 1) for article in articles])[group // 2]
    depth, supplementary, toxicity, shortest = np.concatenate([article.concepts for article in articles]).T
    return np.column_stack([
        np.log1p(counts),
        counts / np.maximum.reduceat(counts, _starts(groups))[group],
        counts / np.add.reduceat(counts, _starts(groups))[group],
        np.log1p(rank),
        np.log(groups[group]),
        first == 0,
        np.bincount(group, first == 0)[group] > 0,
        first / final,
        last / final,
        last == final,
        np.log1p(np.bincount(edges[:, 0], minlength=len(counts))),
        np.log1p(np.bincount(edges[:, 1], minlength=len(counts))),
        depth / 4,
        supplementary,
        toxicity,
        np.log1p(shortest) / 2,
    ])  # fmt: skip


def _pair_hierarchy(articles: Sequence[ArticleInput], chemicals: Longs, diseases: Longs) -> Longs:
    """Each edge between two entities, repeated for every entity of the other kind."""
    owner, _ = _ranges(np.array([len(article.hierarchy) for article in articles]))
    edges = np.concatenate([article.hierarchy for article in articles])
    is_chemical = edges[:, 0] < chemicals[owner]
    edge, other = _ranges(np.where(is_chemical, diseases[owner], chemicals[owner]))
    article = owner[edge, None]
    by_chemical = edges[edge] * diseases[article] + other[:, None]
    by_disease = other[:, None] * diseases[article] + edges[edge] - chemicals[article]
    first_pair = _starts(chemicals * diseases)[article]
    pairs: Longs = first_pair + np.where(is_chemical[edge, None], by_chemical, by_disease)
    return pairs
