import pytest

from cid_model.entities.abbreviations import definitions


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Rats had acute kidney injury (AKI).", {"AKI": "acute kidney injury"}),
        ("They got 5-fluorouracil (5-FU; 20 mg/kg) daily.", {"5-FU": "5-fluorouracil"}),
        ("With doxorubicin (DOX, n = 4) and taurine [TAU].", {"DOX": "doxorubicin", "TAU": "taurine"}),
        ("Heart rate (HR) and hazard ratio (HR).", {"HR": "Heart rate"}),
        ("Pressure fell (P<0.05) in nine (n=9) in 1999 (1999).", {}),
        ("They got cisplatin (XYZ).", {}),
        ("It was acute. Kidney injury (AKI).", {}),
    ],
)
def test_definitions(text, expected):
    assert {short: text[found.start : found.end] for short, found in definitions(text).items()} == expected
