"""Decide which of the concepts proposed for an article are really in it."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from cid_model.documents import CHEMICAL, DISEASE, Mention
from cid_model.entities.dictionary import is_substance
from cid_model.entities.lexicon import spelling
from cid_model.entities.linker import Link, Linker

# A logistic regression a type, fitted by scripts/fit_acceptance.py. They can't be learned with the lexicon,
# because they need articles that the network has not trained on.
WEIGHTS = {
    CHEMICAL: [-2.09, 0.3, -2.27, 0.28, 0.35, 0.68, 0.28, 1.03, 3.1, 0.88],
    DISEASE: [-3.75, 0.15, 1.98, 0.85, 1.49, 0.35, 0.44, 0.49, -0.97, 1.0],
}
LEAST_CHANCE = 0.35


class Proposal(NamedTuple):
    mention: Mention
    link: Link
    confidence: float  # The network's, for these words.
    by_network: bool  # It marked exactly these words.
    by_dictionary: bool


def features(proposals: Iterable[Proposal], linker: Linker) -> dict[tuple[str, str], list[float]]:
    """For each (type, ID), the evidence of its best mentions."""
    groups = defaultdict(list)
    for proposal in proposals:
        for id in proposal.link.ids:
            groups[proposal.mention.type, id].append(proposal)
    return {(type, id): _row(type, id, group, linker) for (type, id), group in groups.items()}


def _row(type: str, id: str, group: Sequence[Proposal], linker: Linker) -> list[float]:
    confidence = min(max(0.01, *(proposal.confidence for proposal in group)), 0.999)
    return [
        1.0,
        math.log(confidence / (1 - confidence)),
        max(proposal.link.chance for proposal in group),
        any(proposal.by_network for proposal in group),
        any(proposal.by_dictionary for proposal in group),
        max(linker.lexicon.marked.get(spelling(proposal.mention.text), 0.0) for proposal in group),
        math.log(len(group)),
        id in linker.lexicon.articles,
        is_substance(linker.mesh, id) if type == CHEMICAL else id.startswith("D"),
        min(max(len(proposal.mention.text) for proposal in group), 12) / 12,
    ]


def accepted(proposals: Iterable[Proposal], linker: Linker) -> set[tuple[str, str]]:
    least = math.log(LEAST_CHANCE / (1 - LEAST_CHANCE))
    return {
        (type, id)
        for (type, id), row in features(proposals, linker).items()
        if sum(weight * value for weight, value in zip(WEIGHTS[type], row, strict=True)) >= least
    }
