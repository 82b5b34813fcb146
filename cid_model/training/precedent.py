"""Train the precedent: habits from the labelled articles, then boosted trees over them."""

import random
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import lightgbm
import numpy as np
import torch
from scipy.sparse import csr_array
from sklearn.linear_model import LogisticRegression
from torch import Tensor

from cid_model.knowledge.evidence import ArticleEvidence, EvidenceRow, Knowledge
from cid_model.knowledge.mesh import Mesh
from cid_model.network.forest import DEPTH, NODES, Forest
from cid_model.relations.batch import Batch, collate
from cid_model.relations.inputs import ArticleInput, Floats, count_evidence
from cid_model.relations.precedent import Habits, Precedent, tree_features, word_bag
from cid_model.training.examples import Example
from cid_model.training.material import Material
from cid_model.training.profile import CHUNK

FOLDS = 10
THINNED = (0, 0.001, 0.01, 0.1, 0.4)  # Shares of CTD's papers, as when a team has only its own relations.
THINNED_WEIGHT = 0.2


def _related(example: Example) -> set[str]:
    return {entity.current for pair in example.causes for entity in pair}


def _concepts(labelled: Sequence[Example], unlabelled: Sequence[Example]) -> dict[str, list[int]]:
    table: defaultdict[str, list[int]] = defaultdict(lambda: [0, 0, 0])
    for number, example in enumerate([*labelled, *unlabelled]):
        mentioned = {entity.current for entity in example.article.chemicals + example.article.diseases}
        columns = [mentioned, mentioned, _related(example)] if number < len(labelled) else [mentioned]
        for column, concepts in enumerate(columns):
            for concept in concepts:
                table[concept][column] += 1
    return dict(table)


def _words(examples: Sequence[Example], vocabulary: int) -> Floats:
    """A logistic regression on bags of word pieces, in which the rarer pieces count for more."""
    bags = [word_bag(example.article) for example in examples]
    pieces, sizes = np.concatenate(bags), np.array([len(bag) for bag in bags])
    rarity = np.log(len(bags) / (np.bincount(pieces, minlength=vocabulary) + 0.5))
    cells = rarity[pieces] / np.repeat(sizes, sizes) ** 0.5
    table = csr_array((cells, pieces, np.r_[0, sizes.cumsum()]), (len(bags), vocabulary))
    model = LogisticRegression(max_iter=500).fit(table, [bool(_related(example)) for example in examples])
    weights: Floats = (model.coef_[0] * rarity).astype(np.float32)
    return weights


def _knowledge(rows: Sequence[EvidenceRow], papers: Iterable[int]) -> Knowledge:
    kept = set(papers)
    rows = [row._replace(pmids=tuple(kept.intersection(row.pmids))) for row in rows]
    return Knowledge(row for row in rows if row.pmids)


def _inputs(
    examples: Sequence[Example], knowledge: Knowledge, mesh: Mesh, device: str = "cpu"
) -> tuple[list[ArticleInput], list[ArticleEvidence], Batch, Tensor]:
    articles = [example.article for example in examples]
    views = [knowledge.for_article(example.document.pmid) for example in examples]
    counts = torch.from_numpy(count_evidence(articles, views, mesh))
    return articles, views, collate(articles).to(device), counts.to(device)


def _nodes(node: dict[str, Any], place: int = 1) -> Iterator[tuple[int, dict[str, Any]]]:
    """LightGBM's nodes by `Forest`'s numbers. An early leaf sinks to the lowest row."""
    yield place, node
    if place < NODES:
        for side, child in enumerate(("left_child", "right_child")):
            yield from _nodes(node.get(child, node), 2 * place + side)


def as_forest(booster: lightgbm.Booster, trees: int) -> Forest:
    columns, (limits, leaves) = np.zeros((trees, NODES), np.int16), np.zeros((2, trees, NODES), np.float32)
    for tree, info in enumerate(booster.dump_model()["tree_info"]):
        for place, node in _nodes(info["tree_structure"]):
            if place >= NODES:
                leaves[tree, place - NODES] = node["leaf_value"]
            elif "threshold" in node:
                columns[tree, place], limits[tree, place] = node["split_feature"], node["threshold"]
    return Forest(*map(torch.from_numpy, (columns, limits, leaves)))


def _boost(views: Sequence[tuple[Floats, float]], targets: Floats, settings: dict[str, Any]) -> Forest:
    """`views` are features for the same pairs, each with its weight."""
    known = ~np.isnan(targets)
    data = lightgbm.Dataset(
        np.concatenate([features[known] for features, _ in views]),
        np.tile(targets[known], len(views)),
        weight=np.repeat([weight for _, weight in views], known.sum()),
    )
    fixed = {"objective": "binary", "max_depth": DEPTH, "deterministic": True, "verbose": -1}
    threads = {"num_threads": torch.get_num_threads()}
    return as_forest(lightgbm.train(settings | fixed | threads, data), settings["num_trees"])


def fit_precedent(material: Material, run: str) -> Precedent:
    """Trees can tell a count from the same count less one, so leaving out only an article's own labels
    would show them. They see CTD without any labelled article, and habits from the other folds."""
    work, rng = material.work, random.Random(material.work.config["seed"])
    labelled, rows = material.labelled(run), work.corpora.training_ctd
    papers = sorted({pmid for row in rows for pmid in row.pmids} - {e.document.pmid for e in labelled})
    whole, *thinned = (_knowledge(rows, rng.sample(papers, round(s * len(papers)))) for s in (1, *THINNED))

    def habits(examples: list[Example]) -> Habits:
        # An article that a team judged in part can't show that a concept was passed over.
        examples = [example for example in examples if not np.isnan(example.targets[:, 0]).any()]
        words = _words(examples, work.tokenizer.get_vocab_size())
        return Habits(_concepts(examples + material.rough, material.unlabelled), words)

    rng.shuffle(labelled)
    parts, targets = [], []
    for fold in range(FOLDS):
        held, known = labelled[fold::FOLDS], habits([e for n, e in enumerate(labelled) if n % FOLDS != fold])
        views = (_inputs(held, view, work.corpora.mesh) for view in (whole, thinned[fold % len(thinned)]))
        parts.append(np.concatenate([tree_features(known, *view) for view in views]))
        targets += [example.targets for example in held]
    (full, alone, thin, _), (induces, treats) = np.concatenate(parts, 1), np.concatenate(targets).T
    informed = [(full, 1.0), (thin, THINNED_WEIGHT)]
    tasks = ((informed, induces), ([(alone, 1.0)], induces), (informed, treats))
    settings = work.config["precedent"] | {"seed": work.config["seed"]}
    return Precedent(habits(labelled), [_boost(rows, labels, settings) for rows, labels in tasks])


def precedent_logits(
    precedent: Precedent, examples: Sequence[Example], knowledge: Knowledge, mesh: Mesh, device: str = "cpu"
) -> Floats:
    """[pairs, forests]."""
    chunks = (examples[start : start + CHUNK] for start in range(0, len(examples), CHUNK))
    return np.concatenate(
        [precedent.opinions(*_inputs(chunk, knowledge, mesh, device)).cpu() for chunk in chunks]
    )
