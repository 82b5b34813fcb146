"""Invented articles and a tiny corpora folder, for the two papers' systems."""

import gzip
import random
import re
import tomllib
from importlib.resources import files

from cid_model.bundle import BundleError
from cid_model.documents import CHEMICAL, DISEASE, Document, Mention, Relation
from cid_model.formats.pubtator import format_document
from cid_model.knowledge.ctd import CtdRow, format_ctd
from cid_model.knowledge.evidence import MARKER
from cid_model.linguistic.parser import load_parser
from tests.services import unavailable

CHEMICALS = {
    "aspirin": "D001241",
    "caffeine": "D002110",
    "cisplatin": "D002945",
    "heparin": "D006493",
    "morphine": "D009020",
    "morphine derivatives": "D009022",
    "nicotine": "D009538",
}
DISEASES = {
    "acute kidney injury": "D058186",
    "asthma": "D001249",
    "fever": "D005334",
    "kidney disease": "D007674",
    "nausea": "D009325",
    "toxicity": "D064420",
    "tremor": "D014202",
}
IDS = CHEMICALS | DISEASES
_NAME = re.compile("|".join(sorted(IDS, key=len, reverse=True)), re.IGNORECASE)


def require_parser():
    try:
        load_parser()
    except BundleError as error:
        unavailable(str(error))


def article(title, abstract="", related=(), id="1"):
    """Every name above is a mention."""
    mentions = tuple(
        Mention(*m.span(), m[0], CHEMICAL if m[0].lower() in CHEMICALS else DISEASE, (IDS[m[0].lower()],))
        for m in _NAME.finditer(f"{title} {abstract}")
    )
    return Document(id, title, abstract, mentions, tuple(Relation(IDS[c], IDS[d]) for c, d in related))


def case_report(cause, bystander, effect, history, later, id="1"):
    return article(
        f"Severe {cause}-induced {effect}.",
        f"We saw 2 patients. The {history} was treated with {bystander}. Then came more {cause}. "
        f"Afterwards {later} followed.",
        [(cause, effect), (cause, later)],
        id,
    )


def write_corpora(folder):
    draw = random.Random(0)
    (folder / "cdr").mkdir()
    rows = []
    for split, pmids in {"train": range(1, 41), "dev": range(41, 61), "test": range(61, 71)}.items():
        documents = [
            case_report(
                *draw.sample(["aspirin", "caffeine", "cisplatin", "heparin", "nicotine"], 2),
                *draw.sample(["asthma", "fever", "nausea", "tremor"], 3),
                str(pmid),
            )
            for pmid in pmids
        ]
        (folder / f"cdr/{split}.pubtator").write_text("".join(map(format_document, documents)))
        rows += [
            CtdRow("c", r.chemical, "", "d", r.disease, MARKER, (d.pmid,))
            for d in documents
            for r in d.relations
        ]
    (folder / "ctd.tsv").write_text("".join(format_ctd(rows)))
    (folder / "inferred.tsv.gz").write_bytes(gzip.compress(b"D001241\tD005334\nD002110\tMESH:D014202\n"))
    return folder


def config(name, **changes):
    return tomllib.loads((files("cid_model") / f"configs/{name}.toml").read_text()) | changes


def by_pair(predictions):
    names = {id: name for name, id in IDS.items()}
    return {(names[pair.chemical], names[pair.disease]): pair for pair in predictions}
