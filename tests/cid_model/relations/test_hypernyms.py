import pytest

from cid_model.knowledge.mesh import shipped_mesh
from cid_model.predictions import Prediction
from cid_model.relations.candidates import entities
from cid_model.relations.hypernyms import set_aside
from tests.articles import ACUTE_KIDNEY_INJURY, CISPLATIN, KIDNEY_DISEASES, article


@pytest.mark.parametrize(
    ("rule", "title", "general", "specific", "aside"),
    [
        ("zheng", "Cisplatin.", 0.9, 0.1, True),
        ("zheng", "Cisplatin nephropathy.", 0.9, 0.9, False),
        ("gu", "Cisplatin nephropathy.", 0.9, 0.6, True),
        ("gu", "Cisplatin.", 0.9, 0.1, False),
        ("gu-stronger", "Cisplatin.", 0.9, 0.6, False),
        ("gu-stronger", "Cisplatin.", 0.6, 0.9, True),
        ("none", "Cisplatin.", 0.6, 0.9, False),
    ],
)
def test_the_general_pair_is_set_aside(rule, title, general, specific, aside):
    document, mesh = article(title, "We saw nephropathy, namely acute kidney injury."), shipped_mesh()
    predictions = [
        Prediction(CISPLATIN, disease, score, score, score > 0.5, True, (), {}, {})
        for disease, score in ((KIDNEY_DISEASES, general), (ACUTE_KIDNEY_INJURY, specific))
    ]
    set_aside(rule, document, *entities(document, mesh), predictions, mesh)
    assert [pair.predicted for pair in predictions] == [not aside, specific > 0.5]
    assert [pair.set_aside_for for pair in predictions] == [ACUTE_KIDNEY_INJURY if aside else None, None]
