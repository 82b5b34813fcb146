"""Which articles the relation model trains on, and where each one's labels come from."""

import gzip
import random
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np
from scipy.special import expit
from torch import nn
from tqdm import tqdm

from cid_model.documents import Document
from cid_model.entities.annotator import Annotator
from cid_model.formats import read_documents
from cid_model.formats.pubtator import format_document
from cid_model.knowledge.evidence import MARKER, THERAPEUTIC, EvidenceRow, Knowledge
from cid_model.network.encoder import WINDOW
from cid_model.relations.inputs import ArticleInput, Floats
from cid_model.training.corpora import for_tuning
from cid_model.training.examples import (
    Example,
    Labeller,
    annotated,
    build_examples,
    causes_only,
    decided,
    relabelled,
)
from cid_model.training.profile import fit_profile
from cid_model.training.workspace import SPLITS, Workspace

ANNOTATED = "annotated.pubtator.gz"
GUESSES = "guesses.npy"
CHUNK = 256
TELLING = 0.2  # An abstract with no pair this likely is dull: it teaches little.


def write_annotated(work: Workspace, name: str) -> None:
    """Tag the abstracts that have no mentions: ADE's, which have relations, and the unlabelled ones."""
    corpora = work.corpora
    reports = {report.document.id: report for report in corpora.ade if report.effects}
    plain = {d.id: d for d in corpora.unlabelled} | {i: report.document for i, report in reports.items()}
    for document in corpora.chemdisgene + corpora.biored:
        plain.pop(document.id, None)
    annotator = Annotator.load(work.folder / "tagger-dev", work.device, corpora.mesh)
    waiting = list(plain.values())
    starts = tqdm(range(0, len(waiting), CHUNK), desc=name, unit="chunk")
    tagged = (d for start in starts for d in annotator.annotate(waiting[start : start + CHUNK]))
    documents = (reports[d.id].with_relations(d) if d.id in reports else d for d in tagged)
    work.write(name, gzip.compress("".join(map(format_document, documents)).encode()))


def by_ctd(rows: Iterable[EvidenceRow]) -> Labeller:
    """Label an article with what CTD's curators took from it, or else with the causes that it lists."""
    curated = defaultdict(set)
    for row in rows:
        for pmid in row.pmids:
            curated[pmid].add((row.chemical, row.disease, row.type))

    def label(document: Document, article: ArticleInput) -> list[tuple[float, float]]:
        if own := curated.get(document.pmid or 0):
            pairs = [(chemical.current, disease.current) for chemical, disease in article.pairs]
            return [((*pair, MARKER) in own, (*pair, THERAPEUTIC) in own) for pair in pairs]
        return causes_only(document, article)

    return label


class Material:
    def __init__(self, work: Workspace) -> None:
        self.work = work
        self.knowledge = Knowledge(work.corpora.training_ctd)

    def examples(self, documents: Sequence[Document], label: Labeller) -> list[Example]:
        return build_examples(documents, label, self.work.tokenizer, self.knowledge, self.work.corpora.mesh)

    def cdr(self, *splits: str) -> list[Example]:
        return self.examples(self.work.corpora.cdr(*splits), causes_only)

    def extra(self, run: str) -> list[Example]:
        """ChemDisGene, BioRED and a team's decisions."""
        return [e for e in self.modern if run == "final" or not for_tuning(e.document.pmid)] + self.decisions

    def labelled(self, run: str) -> list[Example]:
        return self.cdr(*SPLITS[run]) + self.extra(run)

    def profile(self, run: str) -> nn.Module:
        self.work.seed()
        return fit_profile([self.cdr(*SPLITS[run]), self.extra(run)], self.work.config["profile"]["steps"])

    @cached_property
    def decisions(self) -> list[Example]:
        documents = [document for path in self.work.config["decisions"] for document in read_documents(path)]
        return self.examples(self.work.corpora.usable(documents), decided)

    @cached_property
    def rough(self) -> list[Example]:
        """Articles with people's relations between model-labelled mentions."""
        return [example for example in self._tagged if example.has_relation]

    @cached_property
    def unlabelled(self) -> list[Example]:
        examples = [example for example in self._tagged if not example.has_relation]
        random.Random(self.work.config["seed"]).shuffle(examples)
        return examples

    @cached_property
    def guessed(self) -> list[Example]:
        """Unlabelled articles in random order, with the profile's probabilities as their targets."""
        examples = self.telling(self.unlabelled, np.load(self.work.folder / GUESSES))
        return [replace(example, targets=expit(example.targets)) for example in examples]

    def telling(self, examples: Sequence[Example], logits: Floats) -> list[Example]:
        """The articles worth reading, with their rows of `logits` in place of targets."""
        settings = self.work.config["unlabelled"]
        return [
            example
            for index, example in enumerate(relabelled(examples, logits))
            if expit(example.targets.max()) >= TELLING or index % settings["one_dull_in"] == 0
        ][: settings["most"]]

    @cached_property
    def modern(self) -> list[Example]:
        corpora = self.work.corpora
        return self.examples(corpora.usable(corpora.chemdisgene + corpora.biored), annotated)

    @cached_property
    def _tagged(self) -> list[Example]:
        documents = list(read_documents(self.work.folder / ANNOTATED))
        examples = self.examples(documents, by_ctd(self.work.corpora.training_ctd))
        # There are plenty, and a long one would make its whole batch slow.
        return [example for example in examples if len(example.article.tokens) <= WINDOW]
