import pytest

from cid_model.evaluation.report import report
from cid_model.knowledge.evidence import MARKER, EvidenceRow, Knowledge
from cid_model.knowledge.mesh import shipped_mesh
from cid_model.predictions import Prediction
from tests.articles import CATALEPSY, CISPLATIN, LIDOCAINE, SEIZURES, article


def test_figures_of_a_worked_example():
    causes = [(CISPLATIN, SEIZURES), (LIDOCAINE, CATALEPSY), (LIDOCAINE, "D000001")]
    document = article("Cisplatin and lidocaine.", "Seizures and catalepsy.", 900000001, causes)
    scored = [
        (*causes[0], 0.95),
        (LIDOCAINE, SEIZURES, 0.65),
        (*causes[1], 0.35),
        (CISPLATIN, CATALEPSY, 0.05),
    ]
    predictions = [Prediction(c, d, score, score, score > 0.5, False, (), {}, {}) for c, d, score in scored]
    rows = [EvidenceRow(*causes[0], MARKER, (900000001,)), EvidenceRow(*causes[1], MARKER, (900000002,))]
    figures = report([document], [predictions], Knowledge(rows), shipped_mesh())
    expected = {
        "precision": 1 / 2,
        "recall": 1 / 3,  # The relation that is no candidate counts as missed.
        "average_precision": (1 + 2 / 3) / 3,
        "recall_new": 1 / 2,  # The article's own row doesn't make its relation known.
        "recall_known": 0,
        "read_for_95_recall": 1,
        "calibration_error": (0.05 + 0.65 + 0.65 + 0.05) / 4,
    }
    assert {name: figures[name] for name in expected} == pytest.approx(expected, abs=1e-4)
