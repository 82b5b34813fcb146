import pytest

from cid_model.entities.edges import tidy


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("<miscarriage and> stillbirth", "miscarriage"),
        ("risk< of the seizures,> too", "seizures"),
        ("(<Z)-acrylonitrile (>1)", "(Z)-acrylonitrile"),
        ("<poly(ADP-ribose>) rose", "poly(ADP-ribose)"),
        ("<hepatitis A>.", "hepatitis A"),
        ("a <-, >b", ""),
    ],
)
def test_edges(marked, expected):
    text = marked.replace("<", "").replace(">", "")
    start, end = tidy(text, marked.index("<"), marked.index(">") - 1)
    assert text[start:end] == expected
