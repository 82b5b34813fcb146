"""Invented articles for the models' tests."""

import re

from cid_model.documents import CHEMICAL, DISEASE, Document, Mention, Relation

CISPLATIN, HALOPERIDOL, LIDOCAINE = "D002945", "D006220", "D008012"
KIDNEY_DISEASES, ACUTE_KIDNEY_INJURY, SEIZURES, CATALEPSY = "D007674", "D058186", "D012640", "D002375"
NAMES = {
    "cisplatin": (CHEMICAL, CISPLATIN),
    "haloperidol": (CHEMICAL, HALOPERIDOL),
    "lidocaine": (CHEMICAL, LIDOCAINE),
    "nephropathy": (DISEASE, KIDNEY_DISEASES),
    "acute kidney injury": (DISEASE, ACUTE_KIDNEY_INJURY),
    "seizures": (DISEASE, SEIZURES),
    "catalepsy": (DISEASE, CATALEPSY),
}


def article(title, abstract, pmid=900000001, causes=()):
    """Every name in NAMES becomes a mention."""
    mentions = [
        Mention(match.start(), match.end(), match.group(), kind, (concept,))
        for name, (kind, concept) in NAMES.items()
        for match in re.finditer(name, f"{title} {abstract}", re.IGNORECASE)
    ]
    return Document(str(pmid), title, abstract, tuple(mentions), tuple(Relation(*pair) for pair in causes))
