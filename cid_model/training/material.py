"""Which articles the relation model trains on, and where each one's labels come from."""

import gzip
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path

import numpy as np
from tqdm import tqdm

from cid_model.documents import CHEMICAL, DISEASE, Document
from cid_model.entities.annotator import Annotator
from cid_model.formats import read_documents
from cid_model.formats.pubtator import format_document
from cid_model.knowledge.evidence import MARKER, THERAPEUTIC, Knowledge
from cid_model.relations.inputs import ArticleInput
from cid_model.training.examples import Example, Labeller, annotated, build_examples, causes_only, decided
from cid_model.training.workspace import SPLITS, Workspace

ANNOTATED = "annotated.pubtator.gz"
CHUNK = 1000


def annotate(work: Workspace, documents: Sequence[Document]) -> list[Document]:
    """Mentions for abstracts that have none, by the tagger that has not seen the dev set."""
    annotator = Annotator.load(work.folder / "tagger-dev", work.device, work.corpora.mesh)
    reports = {report.document.id: report for report in work.corpora.ade if report.effects}
    starts = tqdm(range(0, len(documents), CHUNK), desc="Tagging abstracts", unit="chunk")
    tagged = (
        document for start in starts for document in annotator.annotate(documents[start : start + CHUNK])
    )
    return [
        reports[document.id].with_relations(document) if document.id in reports else document
        for document in tagged
        if {CHEMICAL, DISEASE} <= {mention.type for mention in document.mentions if mention.ids}
    ]


def unannotated(work: Workspace) -> list[Document]:
    documents = work.corpora.unlabelled + [report.document for report in work.corpora.ade if report.effects]
    # An article that is also gold would let a fold's reader see what it is scored on.
    gold = {document.id for document in work.corpora.chemdisgene + work.corpora.biored}
    return [document for document in {d.id: d for d in documents}.values() if document.id not in gold]


def write_annotated(work: Workspace, name: str) -> None:
    text = "".join(map(format_document, annotate(work, unannotated(work))))
    work.write(name, gzip.compress(text.encode()))


class Material:
    def __init__(self, work: Workspace) -> None:
        self.work = work
        self.knowledge = Knowledge(work.corpora.training_ctd)

    def examples(self, documents: Sequence[Document], label: Labeller) -> list[Example]:
        return build_examples(documents, label, self.work.tokenizer, self.knowledge, self.work.corpora.mesh)

    def cdr(self, run: str) -> list[Example]:
        return self.examples(self.work.corpora.cdr(*SPLITS[run]), causes_only)

    @cached_property
    def extra(self) -> list[Example]:
        """The other gold corpora, and a team's decisions when the config names any."""
        corpora = self.work.corpora
        decisions = [
            document for path in self.work.config["decisions"] for document in read_documents(Path(path))
        ]
        examples = self.examples(corpora.usable(corpora.chemdisgene + corpora.biored), annotated)
        return examples + self.examples(corpora.usable(decisions), decided)

    @cached_property
    def distant(self) -> list[Example]:
        """The tagged abstracts, with the best labels at hand: CTD's own, then ADE's, then a guess."""
        curated = defaultdict(set)
        for row in self.work.corpora.training_ctd:
            for pmid in row.pmids:
                curated[pmid].add((row.chemical, row.disease, row.type))

        def label(document: Document, article: ArticleInput) -> list[tuple[float, float]]:
            if rows := curated.get(document.pmid or 0):
                pairs = [(chemical.current, disease.current) for chemical, disease in article.pairs]
                return [((*pair, MARKER) in rows, (*pair, THERAPEUTIC) in rows) for pair in pairs]
            return causes_only(document, article)

        def guessed(example: Example) -> Example:
            """What other papers say of a pair is, as often as not, what this one says."""
            papers = example.counts[:, :2]
            return replace(example, targets=(papers / (papers.sum(1, keepdims=True) + 1)).astype(np.float32))

        examples = self.examples(list(read_documents(self.work.folder / ANNOTATED)), label)
        return [e if e.document.relations or e.document.pmid in curated else guessed(e) for e in examples]
