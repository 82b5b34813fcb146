"""A model that a team trained with 0.1.0 scores as it did then."""

import pytest
import torch

from cid_model.bundle import Manifest, writing
from cid_model.extractor import load_extractor
from cid_model.knowledge.evidence import MARKER, EvidenceRow, Knowledge
from cid_model.network import storage
from cid_model.network.encoder import EncoderConfig
from cid_model.relations.network import RelationNetwork
from tests.articles import CISPLATIN, SEIZURES, article

ENCODER = {"vocabulary": 7, "layers": 1, "size": 16, "heads": 2}
CALIBRATION = [[0.7, 0.2, 0, 0, 0, 0, 0.1], [0, 0, 0.8, 0.3, 0, 0, -0.2], [0, 0, 0, 0, 0.9, 0.4, 0.3]]
SCORED_BY_THE_RELEASE = [0.5661, 0.5135, 0.5052, 0.5486, 0.4907, 0.4868]


def test_a_bundle_without_a_precedent_scores_as_before(tmp_path):
    shapes = {key: w.shape for key, w in RelationNetwork(EncoderConfig(**ENCODER)).state_dict().items()}
    weights = {
        key: (torch.arange(shape.numel()).double() ** 1.5 + len(key)).sin().view(shape) / shape[-1] ** 0.4
        for key, shape in shapes.items()
    }
    config = {"encoder": ENCODER, "calibration": CALIBRATION, "hypernyms": "gu-stronger"}
    with writing(
        tmp_path / "own", Manifest("own", "knowledge-attention", config, format_version=1)
    ) as folder:
        storage.save(folder, weights, [*storage.SPECIAL_TOKENS, "cisplatin", "seizures"])
    knowledge = Knowledge([EvidenceRow(CISPLATIN, SEIZURES, MARKER, (1, 2, 3))])
    document = article("Cisplatin caused seizures.", "Lidocaine did not.")
    (pairs,) = load_extractor(tmp_path / "own", "cpu").predict([document], knowledge)
    scores = [score for pair in pairs for score in (pair.score, pair.text_score, pair.therapeutic_score)]
    assert scores == pytest.approx(SCORED_BY_THE_RELEASE, abs=1e-3)
