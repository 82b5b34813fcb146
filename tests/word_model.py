"""A relation model that needs no torch and whose scores a test can work out, and invented input for it."""

import os
import re
import signal
import time
from pathlib import Path

from django.core.files.base import ContentFile

from cid_model import bundle
from cid_model.documents import CHEMICAL, DISEASE, Document, Mention
from cid_model.extractor import Extractor, System
from cid_model.formats.pubtator import format_document
from cid_model.knowledge.evidence import MARKER, NULL, Knowledge
from cid_model.predictions import EvidenceSentence, Prediction
from cid_model.relations.candidates import entities

SYSTEM = {"words": System(__name__, "")}
CISPLATIN, HALOPERIDOL, KIDNEY, SEIZURES, CATALEPSY = "D002945", "D006220", "D007674", "D012640", "D002375"
WORDS = {
    "cisplatin": (CHEMICAL, CISPLATIN),
    "carvedilol": (CHEMICAL, "C043211"),  # Today it is D000077261.
    "haloperidol": (CHEMICAL, HALOPERIDOL),
    "kidney injury": (DISEASE, KIDNEY),
    "seizures": (DISEASE, SEIZURES),
    "catalepsy": (DISEASE, CATALEPSY),
}


class WordModel(Extractor):
    """0.7 for a pair in the title, else 0.2, and 0.1 more when other papers report it."""

    def predict(self, documents, knowledge):
        time.sleep(self.manifest.config["seconds"] * len(documents))
        return [self._predict(document, knowledge or Knowledge()) for document in documents]

    def _predict(self, document, knowledge):
        if "always raises" in document.text:
            raise ZeroDivisionError
        if "kills the worker" in document.text:
            os.kill(os.getpid(), signal.SIGKILL)
        evidence = knowledge.for_article(document.pmid)
        chemicals, diseases = entities(document, self.mesh)
        return [self._pair(document, c, d, evidence) for c in chemicals for d in diseases]

    def _pair(self, document, chemical, disease, evidence):
        in_title = max(chemical.mentions[0].end, disease.mentions[0].end) <= len(document.title)
        papers = evidence.papers(chemical.current, disease.current, MARKER)
        text_score = 0.7 if in_title else 0.2
        score = round(text_score + 0.1 * bool(papers), 1)
        return Prediction(
            chemical.id,
            disease.id,
            score,
            text_score,
            predicted=score >= self.threshold,
            same_sentence=in_title,
            sentences=(EvidenceSentence(0, len(document.title), 1.0),),
            attention={MARKER: 0.75, NULL: 0.25} if papers else {NULL: 1.0},
            papers={MARKER: papers} if papers else {},
        )


def load(folder, manifest, device, mesh):
    return WordModel(manifest, "cpu", mesh)


def write_bundle(folder, name="words", threshold=0.5, seconds=0):
    """`seconds` is how long it takes over an article."""
    with bundle.writing(
        Path(folder), bundle.Manifest(name, "words", {"seconds": seconds}, threshold)
    ) as files:
        (files / "weights.txt").write_text("none")
    return folder


def document(id, title="Cisplatin causes kidney injury.", abstract=None, **fields):
    abstract = f"No seizures followed cisplatin in study {id}." if abstract is None else abstract
    mentions = tuple(
        Mention(*match.span(), match[0], WORDS[match[0].lower()][0], WORDS[match[0].lower()][1:])
        for match in re.finditer("|".join(WORDS), f"{title} {abstract}", re.IGNORECASE)
    )
    return Document(str(id), title, abstract, mentions, **fields)


def pubtator(*documents):
    return "".join(map(format_document, documents)).encode()


def file(content, name="articles.pubtator"):
    return ContentFile(content, name)


def ctd_file(*rows, name="ctd.tsv"):
    """Each row is a chemical, a disease, the evidence type (empty if inferred) and the PMIDs."""
    names = {concept: word for word, (_, concept) in WORDS.items()}
    columns = (
        "ChemicalName ChemicalID CasRN DiseaseName DiseaseID DirectEvidence InferenceGeneSymbol PubMedIDs"
    )
    lines = [["# Fields:"], f"#{columns}".split()]
    for chemical, disease, kind, pmids in rows:
        pair = [names.get(chemical, "?"), chemical, "50-00-0", names[disease], f"MESH:{disease}"]
        lines.append([*pair, kind, "" if kind else "TP53", pmids])
    return ContentFile("\n".join(map("\t".join, lines)).encode(), name)
