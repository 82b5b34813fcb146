"""Approximate matching of disease names that no dictionary has.

Names that share stems with the mention, or stems that can stand for them, are the candidates. A small
network, trained on labelled mentions, turns each candidate's features into the chance that it is right.
"""

import math
from collections import Counter, defaultdict
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from cid_model.documents import DISEASE
from cid_model.entities.lexicon import Lexicon
from cid_model.entities.stems import stems
from cid_model.knowledge.mesh import Mesh
from cid_model.knowledge.mesh_table import words

CANDIDATES = 20
NAMES_READ = 150
LOOKALIKES = 6
Floats = NDArray[np.float64]


def _trigrams(stem: str) -> set[str]:
    padded = f"^{stem}$"
    return {padded[i : i + 3] for i in range(len(stem))}


class SimilarNames:
    def __init__(self, mesh: Mesh, lexicon: Lexicon, mesh_names: list[tuple[frozenset[str], str]]) -> None:
        self._mesh, self._lexicon = mesh, lexicon
        sources = dict.fromkeys(self._learned(lexicon.automatic), "automatic")
        sources |= dict.fromkeys(mesh_names, "mesh") | dict.fromkeys(
            self._learned(lexicon.labelled), "labelled"
        )
        self._names = [name for name in sources if name[0]]
        self._sources = [sources[name] for name in self._names]
        rows, self._stems_of = defaultdict(list), defaultdict[str, set[str]](set)
        for row, (bag, id) in enumerate(self._names):
            self._stems_of[id] |= bag
            for stem in bag:
                rows[stem].append(row)
        self._rows = {stem: np.array(found) for stem, found in rows.items()}
        concepts = Counter(stem for bag in self._stems_of.values() for stem in bag)
        self._rarest = math.log(len(self._stems_of) + 2)
        self._weight = {stem: self._rarest - math.log(count + 1) for stem, count in concepts.items()}
        self._totals = np.zeros(len(self._names))
        self._by_trigram = defaultdict(list)
        for stem, found in self._rows.items():
            self._totals[found] += self._weight[stem]
            for trigram in _trigrams(stem):
                self._by_trigram[trigram].append(stem)
        self._layers = [(np.array(weights), np.array(biases)) for weights, biases in lexicon.ranker]
        self._stand_ins = lru_cache(20_000)(self._find_stand_ins)

    def best(self, name: str) -> tuple[str, float]:
        """The likeliest concept and its chance of being right."""
        ids, values = self.candidates(name)
        if not ids or not self._layers:
            return "", 0.0
        for weights, biases in self._layers[:-1]:
            values = np.maximum(values @ weights + biases, 0)
        weights, biases = self._layers[-1]
        logits = (values @ weights + biases)[:, 0]
        # The candidates compete with one another, and with "none of these" at zero.
        return ids[logits.argmax()], float(np.exp(logits.max() - np.logaddexp.reduce([0, *logits])))

    def candidates(self, name: str) -> tuple[list[str], Floats]:
        """Concepts, and a row of features for each."""
        query = {stem: self._weight.get(stem, self._rarest) for stem in sorted(stems(name))}
        total = sum(query.values())
        covered, explained = np.zeros((2, len(self._names)), np.float32)
        for stem, weight in query.items():
            mine, theirs = np.zeros((2, len(self._names)), np.float32)
            for other, likeness in self._stand_ins(stem).items():  # The best comes last.
                mine[self._rows[other]] = likeness * weight
                theirs[self._rows[other]] = likeness * self._weight[other]
            covered += mine
            explained += theirs
        rows = np.flatnonzero(covered)
        scores = (covered[rows] / total + 0.2) * np.minimum(explained[rows] / self._totals[rows], 1)
        best: dict[str, tuple[int, float]] = {}
        for index in np.argsort(-scores, kind="stable")[:NAMES_READ]:
            best.setdefault(self._names[rows[index]][1], (rows[index], scores[index]))
        ids = list(best)[:CANDIDATES]
        head = stems(" ".join(words(name.split(" of ")[0].split(" in ")[0])[-1:]))
        table = np.array([self._features(query, head, *best[id]) for id in ids]).reshape(
            len(ids), -1 if ids else 0
        )
        if not ids:
            return ids, table
        above = [self._mesh.ancestors(id) for id in ids]
        related = np.array([[id in ancestors for id in ids] for ancestors in above]) * 1.0
        strength = table[:, 0]
        family = [(related * strength).max(1), (related.T * strength).max(1), related.T @ strength / 5]
        return ids, np.column_stack([table, table[:, :5] - table[:, :5].max(0), *family])

    def _features(self, query: dict[str, float], head: frozenset[str], row: int, score: float) -> list[float]:
        bag, id = self._names[row]
        total = sum(query.values())
        everything = self._stems_of[id]
        inherited = [self._stems_of.get(parent, set()) for parent in self._mesh.parents(id)]

        def likeness(stem: str, among: frozenset[str] | set[str]) -> float:
            stand_ins = self._stand_ins(stem)
            return max((stand_ins[other] for other in stand_ins.keys() & among), default=0.0)

        mine = {stem: likeness(stem, bag) for stem in query}
        theirs = {other: max(self._stand_ins(stem).get(other, 0.0) for stem in query) for other in bag}
        heading = stems(self._mesh.name(id) or "")
        return [
            score,
            sum(mine[stem] * weight for stem, weight in query.items()) / total,
            sum(theirs[stem] * self._weight[stem] for stem in bag) / self._totals[row],
            sum(likeness(stem, everything) * weight for stem, weight in query.items()) / total,
            math.log1p(self._lexicon.articles.get(id, 0)) / 3,
            sum(query[stem] for stem in query.keys() & bag) / total,
            sum(query[stem] for stem in query.keys() & everything) / total,
            sum(w for s, w in query.items() if s in everything or any(s in more for more in inherited))
            / total,
            sum(likeness(stem, heading) * weight for stem, weight in query.items()) / total,
            len(heading & query.keys()) / max(len(heading), 1),
            max((1 - mine[stem]) * weight for stem, weight in query.items()) / self._rarest,
            max((1 - theirs[stem]) * self._weight[stem] for stem in bag) / self._rarest,
            max(mine[stem] * weight for stem, weight in query.items()) / self._rarest,
            min(mine.values()),
            min(theirs.values()),
            max((likeness(stem, bag) for stem in head), default=0.0),
            bag == query.keys(),
            bag < query.keys(),
            bag > query.keys(),
            1 / len(query),
            1 / len(bag),
            self._sources[row] == "labelled",
            self._sources[row] == "automatic",
            id.startswith("D"),
            id in self._lexicon.articles,
            math.log1p(len(self._mesh.ancestors(id))) / 3,
            math.log1p(len(everything)) / 4,
        ]

    def _find_stand_ins(self, stem: str) -> dict[str, float]:
        """Known stems that can stand for this one, each with its likeness, in rising order."""
        trigrams = _trigrams(stem)
        shared = Counter(other for trigram in sorted(trigrams) for other in self._by_trigram.get(trigram, ()))
        dice = {
            other: 2 * count / (len(trigrams) + len(other)) for other, count in shared.items() if count > 2
        }
        closest = sorted(dice, key=dice.__getitem__, reverse=True)[:LOOKALIKES]
        found = {other: dice[other] ** 1.5 for other in closest if dice[other] >= 0.55}
        for other, likeness in self._lexicon.substitutes.get(stem, {}).items():
            found[other] = max(likeness, found.get(other, 0.0))
        found[stem] = 1.0
        return {other: found[other] for other in sorted(found, key=found.__getitem__) if other in self._rows}

    def _learned(self, names: dict[str, dict[str, list[str]]]) -> list[tuple[frozenset[str], str]]:
        return [
            (stems(name), self._mesh.current(ids[0]))
            for name, ids in names.get(DISEASE, {}).items()
            if len(ids) == 1 and not name.isupper()
        ]


def stemmed_names(mesh: Mesh) -> list[tuple[frozenset[str], str]]:
    """MeSH's disease names, without the many that differ only in word order or ending."""
    return list(dict.fromkeys((stems(name), id) for name, id in mesh.names(DISEASE) if not name.isupper()))
