"""An article's candidates, as the review page shows them."""

import json
from dataclasses import dataclass
from typing import NamedTuple

from django.utils.safestring import SafeString

from cid_model.knowledge.evidence import INFERRED, MARKER, NULL, RELATED, THERAPEUTIC
from curator.extraction.models import Candidate
from curator.knowledge.status import PairKnowledge
from curator.review.verdicts import PairVerdicts
from curator.web.passages import Passages

EVIDENCE_LABELS = {
    MARKER: "marker/mechanism",
    THERAPEUTIC: "therapeutic",
    RELATED: "related disease",
    INFERRED: "inferred",
    NULL: "null",
}
FILE_CLAIMS = {"CID": "causes", "therapeutic": "treats", "association": "associated"}
MOST_FEATURES = 6


class Weight(NamedTuple):
    label: str
    weight: str
    source: str


@dataclass
class Pair:
    candidate: Candidate
    verdicts: PairVerdicts
    knowledge: PairKnowledge
    passages: Passages

    @property
    def file_claim(self) -> str:
        return FILE_CLAIMS.get(self.candidate.file_relation, "")

    @property
    def more_specific(self) -> str:
        said = self.candidate.prediction
        concept = said.set_aside_for if said else ""
        return self.passages.concepts.get(concept, ("", concept))[1]

    @property
    def evidence(self) -> str:
        return json.dumps(self.candidate.prediction.sentences if self.candidate.prediction else [])

    def team_papers(self) -> list[tuple[str, int]]:
        return sorted(self.knowledge.team_papers.items())

    def quotes(self) -> list[SafeString]:
        said = self.candidate.prediction
        return self.passages.quotes(self.candidate, said.evidence) if said else []

    def attention(self) -> list[Weight]:
        said = self.candidate.prediction
        if said is None:
            return []
        if said.attention.keys() == {NULL}:
            return [Weight(NULL, f"{said.attention[NULL]:.2f}", "no papers")]
        return [
            Weight(
                label,
                f"{said.attention[kind]:.2f}",
                _source(said.papers.get(kind), said.team_papers.get(kind)),
            )
            for kind, label in EVIDENCE_LABELS.items()
            if kind in said.attention
        ]

    def features(self) -> list[tuple[str, float, float]]:
        """Each feature, its contribution, and that as a share of the strongest."""
        features = self.candidate.prediction.features[:MOST_FEATURES] if self.candidate.prediction else []
        strongest = max((abs(value) for _, value in features), default=0) or 1
        return [(name, value, abs(value) / strongest) for name, value in features]


def _source(ctd: int | None, team: int | None) -> str:
    parts = [f"{ctd:,} paper{'s' * (ctd != 1)}" if ctd else "", f"{team:,} by your team" if team else ""]
    return " + ".join(filter(None, parts))
