"""Print the weights for cid_model/entities/acceptance.py.

    python scripts/fit_acceptance.py TAGGER_BUNDLE LABELLED_FILE

The bundle must not have been trained on the file's articles: use a model of CDR train with CDR dev.
"""

import sys
from collections.abc import Sequence
from pathlib import Path

from sklearn.linear_model import LogisticRegression

from cid_model.documents import CHEMICAL, DISEASE, Document
from cid_model.entities.acceptance import features
from cid_model.entities.annotator import LEAST_CONFIDENCE, Annotator
from cid_model.entities.tagger import Span
from cid_model.evaluation.concepts import concepts
from cid_model.formats import read_documents


def fit(
    annotator: Annotator, gold: Sequence[Document], spans: Sequence[list[Span]]
) -> dict[str, list[float]]:
    right = concepts(gold, annotator.linker.mesh)
    rows = {
        (document.id, *concept): row
        for document, found in zip(gold, spans, strict=True)
        for concept, row in features(annotator.proposals(document.text, found), annotator.linker).items()
    }
    weights = {}
    for type in (CHEMICAL, DISEASE):
        keys = [key for key in rows if key[1] == type]
        model = LogisticRegression(fit_intercept=False, C=1, max_iter=1000)
        model.fit([rows[key] for key in keys], [key in right for key in keys])
        weights[type] = model.coef_[0].round(2).tolist()
    return weights


if __name__ == "__main__":
    annotator, gold = Annotator.load(Path(sys.argv[1])), list(read_documents(Path(sys.argv[2])))
    print(fit(annotator, gold, annotator.tagger.spans(gold, LEAST_CONFIDENCE)))
