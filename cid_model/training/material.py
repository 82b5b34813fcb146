"""Which articles the relation model trains on, and where each one's labels come from."""

import gzip
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property

from tqdm import tqdm

from cid_model.documents import Document
from cid_model.entities.annotator import Annotator
from cid_model.formats import read_documents
from cid_model.formats.pubtator import format_document
from cid_model.knowledge.evidence import MARKER, THERAPEUTIC, EvidenceRow, Knowledge
from cid_model.relations.inputs import ArticleInput
from cid_model.training.examples import Example, Labeller, annotated, build_examples, causes_only, decided
from cid_model.training.workspace import SPLITS, Workspace

ANNOTATED = "annotated.pubtator.gz"


def write_annotated(work: Workspace, name: str) -> None:
    """Tag the abstracts that have relations but no mentions: ADE's, and those that CTD has curated."""
    corpora = work.corpora
    curated = {pmid for row in corpora.training_ctd for pmid in row.pmids}
    reports = {report.document.id: report for report in corpora.ade if report.effects}
    plain = {d.id: d for d in corpora.unlabelled if d.pmid in curated} | {
        i: r.document for i, r in reports.items()
    }
    for document in corpora.chemdisgene + corpora.biored:
        plain.pop(document.id, None)
    annotator = Annotator.load(work.folder / "tagger-dev", work.device, corpora.mesh)
    tagged = (
        annotator.annotate([document])[0] for document in tqdm(plain.values(), desc=name, unit=" abstracts")
    )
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

    def cdr(self, run: str) -> list[Example]:
        return self.examples(self.work.corpora.cdr(*SPLITS[run]), causes_only)

    @cached_property
    def extra(self) -> list[Example]:
        corpora = self.work.corpora
        return self.examples(corpora.usable(corpora.chemdisgene + corpora.biored), annotated)

    @cached_property
    def decisions(self) -> list[Example]:
        documents = [document for path in self.work.config["decisions"] for document in read_documents(path)]
        return self.examples(self.work.corpora.usable(documents), decided)

    @cached_property
    def rough(self) -> list[Example]:
        """Articles whose mentions are model-labelled."""
        documents = list(read_documents(self.work.folder / ANNOTATED))
        return self.examples(documents, by_ctd(self.work.corpora.training_ctd))
