"""A maximum-entropy classifier over binary features. Only fitting it needs scikit-learn."""

import math
from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class MaxEnt:
    bias: float
    weights: dict[str, float]

    def probability(self, features: Sequence[str]) -> float:
        logit = self.bias + sum(self.weights.get(feature, 0) for feature in features)
        return (1 + math.tanh(logit / 2)) / 2

    def strongest(self, features: Sequence[str], limit: int) -> list[tuple[str, float]]:
        known = [(feature, self.weights[feature]) for feature in features if feature in self.weights]
        return sorted(known, key=lambda item: -abs(item[1]))[:limit]


def fit(instances: Sequence[Sequence[str]], labels: Sequence[bool], prior_variance: float) -> MaxEnt:
    from sklearn.feature_extraction import DictVectorizer
    from sklearn.linear_model import LogisticRegression

    vectorizer = DictVectorizer()
    table = vectorizer.fit_transform(dict.fromkeys(features, 1) for features in instances)
    # Mallet gives each of the two classes its own weights, so their difference has twice the variance.
    model = LogisticRegression(C=2 * prior_variance, max_iter=1000).fit(table, labels)
    weights = dict(zip(vectorizer.feature_names_, model.coef_[0].tolist(), strict=True))
    return MaxEnt(float(model.intercept_[0]), weights)
