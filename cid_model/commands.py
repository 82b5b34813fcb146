"""What each `cid-model` command does. Those that need torch import it when they run."""

import gc
import os
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import nullcontext
from dataclasses import replace
from importlib import import_module
from itertools import islice
from pathlib import Path

from tqdm import tqdm

from cid_model.documents import Document, Relation, RelationType
from cid_model.entities.annotator import Annotator
from cid_model.evaluation.report import todays_triples
from cid_model.evaluation.scores import Triple, count
from cid_model.extractor import SYSTEMS, Extractor, load_extractor
from cid_model.formats import (
    PmidList,
    Problem,
    Record,
    bioc_writer,
    read_documents,
    read_records,
    without_repeats,
)
from cid_model.formats.limits import excess_pairs
from cid_model.formats.pubtator import format_document, read_relations
from cid_model.knowledge.ctd import evidence_rows
from cid_model.knowledge.evidence import Knowledge
from cid_model.knowledge.mesh import shipped_mesh
from cid_model.ncbi import EUTILS_URL, PUBTATOR_URL, Ncbi
from cid_model.training.cdr_download import download_cdr
from cid_model.training.config import read_config

WRITERS: dict[str, Callable[[Iterable[Document]], Iterable[str]]] = {
    "pubtator": lambda documents: map(format_document, documents),
    "bioc-xml": bioc_writer.format_xml,
    "bioc-json": bioc_writer.format_json,
}


def _ncbi() -> Ncbi:
    setting = os.environ.get
    urls = setting("PUBTATOR_URL", PUBTATOR_URL), setting("EUTILS_URL", EUTILS_URL)
    return Ncbi(*urls, email=setting("NCBI_EMAIL", ""), api_key=setting("NCBI_API_KEY", ""))


def _records(file: str | None, query: str | None) -> Iterator[Record | Problem]:
    if file is None:
        ncbi = _ncbi()
        yield from ncbi.fetch(ncbi.search(query or ""))
        return
    try:
        with nullcontext(sys.stdin.buffer) if file == "-" else Path(file).open("rb") as stream:
            yield from read_records(stream)
    except PmidList as listed:
        yield from listed.problems
        yield from _ncbi().fetch(listed.pmids)


def _documents(file: str | None, query: str | None) -> Iterator[Document]:
    for item in without_repeats(_records(file, query)):
        if isinstance(item, Problem):
            tqdm.write(str(item), sys.stderr)
        else:
            yield item


def _write(pieces: Iterable[str], output: Path | None = None) -> None:
    encoded = (piece.encode() for piece in pieces)
    if output is None:
        sys.stdout.buffer.writelines(encoded)
    elif output.exists() and not output.is_file():
        with output.open("wb") as device:
            device.writelines(encoded)
    else:
        # By rename: a failed run leaves no half of a result, and the output may be the input.
        partial = output.with_name(f"{output.name}.partial")
        try:
            with partial.open("wb") as stream:
                stream.writelines(encoded)
            partial.replace(output)
        finally:
            partial.unlink(missing_ok=True)


def with_predictions(
    documents: Iterator[Document],
    annotator: Annotator,
    extractor: Extractor,
    knowledge: Knowledge | None,
    everything: bool = False,
) -> Iterator[Document]:
    """The articles, tagged where they were not, with scored pairs in place of their relations."""
    # Scoring makes many small objects and no cycles. On a GPU, looking for cycles would be the largest cost.
    gc.freeze()
    gc.set_threshold(100_000)
    while chunk := list(islice(documents, 128 if extractor.device == "cpu" else 1024)):
        tagged = []
        for document in annotator.annotate(chunk):
            if cause := excess_pairs(document):
                tqdm.write(str(Problem(None, document.id, cause)), sys.stderr)
            else:
                tagged.append(document)
        for document, pairs in zip(tagged, extractor.predict(tagged, knowledge), strict=True):
            kept = sorted(
                (pair for pair in pairs if everything or pair.predicted), key=lambda pair: -pair.score
            )
            relations = (Relation(pair.chemical, pair.disease, score=round(pair.score, 4)) for pair in kept)
            yield replace(document, relations=tuple(relations))


def predict(
    file: str | None,
    query: str | None,
    output: Path | None,
    ctd: Path | None,
    model: Path | None,
    tagger: Path | None,
    device: str | None,
    everything: bool,
) -> None:
    extractor = load_extractor(model, device)
    knowledge = Knowledge(evidence_rows(ctd, extractor.mesh)) if ctd else None
    annotator = Annotator.load(tagger, device)
    scored = with_predictions(_documents(file, query), annotator, extractor, knowledge, everything)
    _write(map(format_document, tqdm(scored, desc="Predicting", unit=" abstracts", disable=None)), output)


def convert(file: str | None, query: str | None, to: str) -> None:
    _write(WRITERS[to](tqdm(_documents(file, query), desc="Converting", unit=" abstracts", disable=None)))


def _listed(path: Path) -> set[Triple]:
    with path.open("rb") as stream:
        relations = read_relations(stream)
        return {(article, r.chemical, r.disease) for article, r in relations if r.type == RelationType.CID}


def evaluate(gold: Path, predictions: Path, todays_ids: bool) -> None:
    if todays_ids:
        counts = count(
            *(todays_triples(read_documents(path), shipped_mesh()) for path in (gold, predictions))
        )
    else:
        counts = count(_listed(gold), _listed(predictions))
    if not counts.tp + counts.fn:
        raise ValueError(f"{gold} has no CID relations to count against.")
    print(f"TP: {counts.tp}\nFP: {counts.fp}\nFN: {counts.fn}")
    print(f"Precision: {counts.precision:.4f}\nRecall: {counts.recall:.4f}\nF1: {counts.f1:.4f}")


def train(
    config: str,
    corpora: Path,
    output: Path | None,
    changes: list[str],
    decisions: list[str],
    device: str | None,
) -> None:
    settings = read_config(config, changes, decisions)
    try:
        recipe = import_module(SYSTEMS[settings["system"]].training)
    except ModuleNotFoundError as error:
        raise ValueError(
            f"Training needs {error.name}. See docs/training.md for the extra to install."
        ) from error
    output = output or Path("runs") / Path(config).stem
    recipe.train(settings, corpora, output, device)
    print(f"Wrote {output}", file=sys.stderr)


def download(corpora: Path) -> None:
    for path in download_cdr(corpora):
        print(path)
