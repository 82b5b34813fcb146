"""What every relation model says about a candidate pair."""

from dataclasses import dataclass
from typing import NamedTuple


class EvidenceSentence(NamedTuple):
    start: int
    end: int
    weight: float


@dataclass(slots=True)
class Prediction:
    chemical: str  # Both IDs are as the article's mentions give them.
    disease: str
    score: float  # The probability that the article says the chemical induces the disease.
    text_score: float  # The same without any knowledge.
    predicted: bool  # At or above the threshold, and not set aside.
    same_sentence: bool
    sentences: tuple[EvidenceSentence, ...]  # Heaviest first.
    attention: dict[str, float]  # Evidence type to weight; sums to 1, or empty for a feature model.
    papers: dict[str, int]  # Evidence type to the number of other papers that the model was fed.
    therapeutic_score: float = 0.0
    set_aside_for: str | None = None  # The more specific concept that the hypernym step preferred.
    features: tuple[tuple[str, float], ...] = ()  # A feature model's strongest contributions.

    @property
    def probably_treats(self) -> bool:
        return self.therapeutic_score >= 0.5 and self.therapeutic_score > self.score
