"""The training corpora, in the folder layout of docs/training.md."""

import csv
import gzip
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from cid_model.documents import Document, Relation, RelationType
from cid_model.formats import read_documents
from cid_model.knowledge.ctd import evidence_rows
from cid_model.knowledge.evidence import THERAPEUTIC, EvidenceRow
from cid_model.knowledge.mesh import Mesh
from cid_model.training.ade import AdeReport, read_ade

CTD = "ctd/CTD_curated_chemicals_diseases.csv.gz"
FILES = (
    *(f"cdr/{split}.pubtator" for split in ("train", "dev", "test")),
    *(f"extra/{name}.pubtator.gz" for name in ("chemdisgene", "biored", "ncbi-disease", "nlm-chem")),
    *(f"extra/ade.{name}.txt.gz" for name in ("positive", "negative")),
    "extra/chemdisgene.relations.tsv.gz",
    "extra/unlabelled.pubtator.xz",
    CTD,
)


def held_out(pmid: int | None) -> bool:
    """The fixed fifth of ChemDisGene and BioRED that is only ever scored."""
    return pmid is not None and pmid % 5 == 0


def for_tuning(pmid: int | None) -> bool:
    """Another fifth, which is to those corpora what the dev set is to CDR."""
    return pmid is not None and pmid % 5 == 1


class Corpora:
    def __init__(self, folder: Path, mesh: Mesh) -> None:
        self.folder = folder
        self.mesh = mesh

    def check(self) -> None:
        """Fail now, not hours into training."""
        if missing := [name for name in FILES if not (self.folder / name).is_file()]:
            raise FileNotFoundError(f"{self.folder} lacks {', '.join(missing)}. See docs/training.md.")

    def _read(self, name: str) -> list[Document]:
        return list(read_documents(self.folder / name))

    def cdr(self, *splits: str) -> list[Document]:
        return [document for split in splits for document in self._read(f"cdr/{split}.pubtator")]

    @cached_property
    def chemdisgene(self) -> list[Document]:
        ends = defaultdict(list)
        with gzip.open(self.folder / "extra/chemdisgene.relations.tsv.gz", "rt") as lines:
            for pmid, label, *ids in csv.reader(lines, delimiter="\t"):
                kind = RelationType.THERAPEUTIC if label.endswith(THERAPEUTIC) else RelationType.CID
                ends[pmid].append((kind, [concept.removeprefix("MESH:") for concept in ids]))

        def with_relations(document: Document) -> Document:
            # The file gives the two IDs in either order.
            chemicals = {
                i for mention in document.mentions if mention.type == "Chemical" for i in mention.ids
            }
            relations = [
                Relation(*((a, b) if a in chemicals else (b, a)), kind) for kind, (a, b) in ends[document.id]
            ]
            return replace(document, relations=tuple(relations))

        return [with_relations(document) for document in self._read("extra/chemdisgene.pubtator.gz")]

    @cached_property
    def biored(self) -> list[Document]:
        return self._read("extra/biored.pubtator.gz")

    @cached_property
    def tuning(self) -> list[Document]:
        return [document for document in self.chemdisgene if for_tuning(document.pmid)]

    @cached_property
    def ncbi_disease(self) -> list[Document]:
        return self.usable(self._read("extra/ncbi-disease.pubtator.gz"))

    @cached_property
    def nlm_chem(self) -> list[Document]:
        return self.usable(self._read("extra/nlm-chem.pubtator.gz"))

    @cached_property
    def unlabelled(self) -> list[Document]:
        return self.usable(self._read("extra/unlabelled.pubtator.xz"))

    @cached_property
    def ade(self) -> list[AdeReport]:
        reports = read_ade(
            self.folder / "extra/ade.positive.txt.gz", self.folder / "extra/ade.negative.txt.gz"
        )
        return [report for report in reports if report.document.pmid not in self.reserved]

    @property
    def texts(self) -> list[str]:
        """All that a vocabulary may be drawn from."""
        labelled = self.cdr("train") + self.usable(self.chemdisgene + self.biored)
        others = self.ncbi_disease + self.nlm_chem + [report.document for report in self.ade]
        return [document.text for document in labelled + others + self.unlabelled]

    @cached_property
    def ctd(self) -> list[EvidenceRow]:
        return list(evidence_rows(self.folder / CTD, self.mesh))

    @cached_property
    def training_ctd(self) -> list[EvidenceRow]:
        """CTD without the articles that are scored: training must not learn their answers from it."""
        rows = (row._replace(pmids=tuple(p for p in row.pmids if p not in self.reserved)) for row in self.ctd)
        return [row for row in rows if row.pmids]

    @cached_property
    def reserved(self) -> set[int | None]:
        """PMIDs of every article that a figure is measured on. Only the PMIDs of the test set are used."""
        extra = {document.pmid for document in self.chemdisgene + self.biored if held_out(document.pmid)}
        return extra | {document.pmid for document in self.cdr("dev", "test")}

    def usable(self, documents: Iterable[Document]) -> list[Document]:
        return [document for document in documents if document.pmid not in self.reserved]
