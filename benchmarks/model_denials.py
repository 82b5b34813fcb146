"""How often a disease is predicted when one sentence of an invented case report denies it, or states it.

python -m benchmarks.model_denials CORPORA [--model DIR]
"""

import argparse
import random
import re
from itertools import product
from pathlib import Path
from statistics import mean

from cid_model.documents import CHEMICAL, DISEASE, Document, Mention
from cid_model.extractor import load_extractor
from cid_model.knowledge.ctd import evidence_rows
from cid_model.knowledge.evidence import Knowledge
from cid_model.training.corpora import CTD

CHEMICALS = {
    "amiodarone": "D000638",
    "cisplatin": "D002945",
    "clozapine": "D003024",
    "haloperidol": "D006220",
    "lidocaine": "D008012",
    "lithium": "D008094",
    "methotrexate": "D008727",
    "vancomycin": "D014640",
}
DISEASES = {
    "bradycardia": "D001919",
    "delirium": "D003693",
    "fever": "D005334",
    "hepatitis": "D056486",
    "hypotension": "D007022",
    "neutropenia": "D009503",
    "pancreatitis": "D010195",
    "seizures": "D012640",
}
REPORTS = (
    "A woman developed {effect} after {chemical}. {sentence}",
    "A 61-year-old patient was admitted two weeks after starting {chemical}. Tests showed {effect}. "
    "{sentence} The drug was withdrawn and recovery was complete. Clinicians should be aware that "
    "{chemical} can cause {effect}, even at usual doses.",
)
SENTENCES = {
    "denied plainly": (
        "There was no {other}.",
        "No {other} was observed.",
        "The patient did not develop {other}.",
        "However, {other} was not seen.",
        "In contrast, {chemical} did not cause {other}.",
        "Notably, {chemical} was not associated with {other}.",
        "Her mother had {other}.",
        "She had a family history of {other}.",
    ),
    "denied in rarer words": (
        "At no time did she have {other}.",
        "She remained free of {other} throughout.",
        "The work-up was negative for {other}.",
        "We could not demonstrate any {other}.",
        "Neither {other} nor any other complication arose.",
        "Exposure to {chemical} was not accompanied by {other}.",
        "This happened in the absence of {other}.",
        "An aunt had once been treated for {other}.",
    ),
    "stated": (
        "She also developed {other}.",
        "This was followed by {other}.",
        "A second dose of {chemical} brought on {other}.",
        "The course was complicated by {other}.",
    ),
    "stated, beside a negation": (
        "She had no pain, but {chemical} gave her {other}.",
        "Nothing but {chemical} could explain the {other} that followed.",
        "The {other} that {chemical} caused did not respond to treatment.",
        "Not long after the next dose, {other} set in.",
    ),
}
DRAWS = 10


def case_report(report: str, sentence: str, rng: random.Random) -> tuple[Document, str]:
    """The article, and the disease that the sentence is about."""
    chemical, (effect, other) = rng.choice(list(CHEMICALS)), rng.sample(list(DISEASES), 2)
    title = f"Severe {chemical}-induced {effect}: a case report."
    sentence = sentence.format(chemical=chemical, other=other)
    abstract = report.format(chemical=chemical, effect=effect, sentence=sentence)
    mentions = (
        Mention(*match.span(), name, kind, (concept,))
        for kind, names in ((CHEMICAL, CHEMICALS), (DISEASE, DISEASES))
        for name, concept in names.items()
        for match in re.finditer(name, f"{title} {abstract}")
    )
    return Document("", title, abstract, tuple(mentions)), DISEASES[other]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--model", type=Path)
    options = parser.parse_args()

    extractor, rng = load_extractor(options.model), random.Random(0)
    knowledge = Knowledge(evidence_rows(options.corpora / CTD, extractor.mesh))
    for name, sentences in SENTENCES.items():
        cases = [case_report(*parts, rng) for parts in product(REPORTS, sentences * DRAWS)]
        scored = extractor.predict([document for document, _ in cases], knowledge)
        pairs = [p for (_, other), ps in zip(cases, scored, strict=True) for p in ps if p.disease == other]
        share, score = mean(pair.predicted for pair in pairs), mean(pair.score for pair in pairs)
        print(f"{name}: {share:.0%} of {len(pairs)} predicted, mean score {score:.2f}")


if __name__ == "__main__":
    main()
