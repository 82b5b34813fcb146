"""The real settings, and a stand-in model that fills a large collection in minutes rather than hours."""

import random

from cid_model.extractor import SYSTEMS, Extractor, System
from cid_model.knowledge.evidence import MARKER, NULL, RELATED, THERAPEUTIC
from cid_model.predictions import EvidenceSentence, Prediction
from cid_model.relations.candidates import entities
from curator.settings import *  # noqa: F403

SYSTEMS["random"] = System(__name__, "")


class RandomModel(Extractor):
    """Predicts a fifth of the pairs, as CDR has it, and gives every field of a real prediction."""

    def predict(self, documents, knowledge):
        return [list(self._pairs(document)) for document in documents]

    def _pairs(self, document):
        draw = random.Random(document.id).random
        chemicals, diseases = entities(document, self.mesh)
        third = len(document.text) // 3
        for chemical in chemicals:
            for disease in diseases:
                score = draw() ** 3
                yield Prediction(
                    chemical.id,
                    disease.id,
                    score,
                    text_score=draw(),
                    predicted=score >= self.threshold,
                    same_sentence=True,
                    sentences=tuple(EvidenceSentence(i * third, (i + 1) * third, draw()) for i in range(3)),
                    attention={kind: draw() / 2 for kind in (MARKER, THERAPEUTIC, RELATED, NULL)},
                    papers={MARKER: 3, THERAPEUTIC: 1},
                )


def load(folder, manifest, device, mesh):
    return RandomModel(manifest, "cpu", mesh)
