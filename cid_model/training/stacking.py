"""The teacher's last step: weigh the readers' opinion against the features and CTD.

It learns from opinions on articles that the reader did not train on. A network trained on all three
at once would trust its reading too much, because it knows its training articles by heart.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from scipy.special import expit
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from cid_model.relations.batch import collate
from cid_model.relations.network import context_features, pool
from cid_model.training.examples import Example, Floats

CHUNK = 500


@dataclass
class Table:
    rows: Floats  # [pairs, columns]
    targets: Floats  # [pairs, 2]


def tabulate(examples: Sequence[Example], logits: Floats, like_cdr: Sequence[bool]) -> Table:
    """`like_cdr` says of each article whether its labels follow CDR's conventions."""
    parts, start = [], 0
    for at in range(0, len(examples), CHUNK):
        chunk = examples[at : at + CHUNK]
        batch = collate([example.article for example in chunk])
        counts = torch.from_numpy(np.concatenate([example.counts for example in chunk]))
        opinion = torch.from_numpy(logits[start : start + len(counts)]).float()
        start += len(counts)
        belief, (general, specific) = opinion[:, :1].sigmoid(), batch.hierarchy.T
        rivals = [
            pool(belief, g, batch.entities, how)[g] - belief for g in batch.pairs.T for how in ("amax", "sum")
        ]
        rivals += [
            pool(belief[a], b, len(belief), "amax") for a, b in ((specific, general), (general, specific))
        ]
        convention = torch.tensor(like_cdr[at : at + CHUNK])[batch.pairs[:, 2:]]
        columns = [
            opinion,
            *rivals,
            convention,
            batch.features,
            context_features(counts, batch),
            counts[:, :3] > 0,
        ]
        parts.append(torch.cat(columns, 1).numpy())
    return Table(np.concatenate(parts), np.concatenate([example.targets for example in examples]))


def stacked(known: Table, wanted: Sequence[Floats]) -> list[Floats]:
    """Probabilities [pairs, 2] for each table of rows: boosted trees and a linear model, averaged."""
    logits = [np.zeros((len(rows), 2), np.float32) for rows in wanted]
    for label, targets in enumerate(known.targets.T):
        labelled = ~np.isnan(targets)
        models = (
            HistGradientBoostingClassifier(
                learning_rate=0.04, max_iter=250, max_depth=4, min_samples_leaf=40, max_features=0.3,
                l2_regularization=5, early_stopping=False, random_state=0,
            ),
            make_pipeline(StandardScaler(), LogisticRegression(C=0.1, max_iter=1000)),
        )  # fmt: skip
        for model in models:
            model.fit(known.rows[labelled], targets[labelled])
            for total, rows in zip(logits, wanted, strict=True):
                total[:, label] += model.decision_function(rows) / len(models)
    return [expit(total) for total in logits]
