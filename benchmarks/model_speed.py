"""Abstracts a second from PubTator bytes to scored pairs, start-up apart, against BERT-base.

python -m benchmarks.model_speed CORPORA [--device D] [--memory N] [--no-baseline]
"""

import argparse
import io
import resource
import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import cycle, islice
from pathlib import Path
from statistics import median

import numpy as np
import torch

from cid_model.commands import with_predictions
from cid_model.documents import CHEMICAL, DISEASE, Document, Mention
from cid_model.entities.annotator import Annotator
from cid_model.extractor import load_extractor
from cid_model.formats import read, read_documents
from cid_model.formats.pubtator import format_document
from cid_model.knowledge.ctd import evidence_rows
from cid_model.knowledge.evidence import Knowledge
from cid_model.network.devices import by_length, token_budget
from cid_model.network.encoder import WINDOW, Encoder, EncoderConfig, padded
from cid_model.network.storage import build_tokenizer
from cid_model.training.corpora import CTD
from cid_model.training.pretrained import read_pretrained

ROUNDS = 3


def rate(count: int, run: Callable[[], object]) -> float:
    start = time.perf_counter()
    run()
    return count / (time.perf_counter() - start)


def bert_base(documents: list[Document]) -> Callable[[], None]:
    """The forward pass alone: tokenised beforehand, batched by length, cut at 512 tokens."""
    weights, vocabulary = read_pretrained("google-bert/bert-base-uncased")
    encoder = Encoder(EncoderConfig(len(vocabulary), layers=12, size=768)).eval()
    encoder.load_state_dict(weights)
    encodings = build_tokenizer(vocabulary).encode_batch([document.text for document in documents])
    rows = [np.array(encoding.ids[:WINDOW]) for encoding in encodings]
    groups = by_length([len(row) for row in rows], token_budget("cpu"))
    batches = [torch.from_numpy(padded([rows[index] for index in group])) for group in groups]

    @torch.inference_mode()
    def run() -> None:
        for batch in batches:
            encoder(batch)

    return run


def crowded_article(size: int) -> Document:
    text, mentions = "", []
    for number in range(size):
        for kind, name, tail in (
            (CHEMICAL, f"drug{number}", " caused "),
            (DISEASE, f"illness{number}", ". "),
        ):
            concept = f"{'C' if kind == CHEMICAL else 'D'}{900000 + number}"
            mentions.append(Mention(len(text) + 1, len(text) + 1 + len(name), name, kind, (concept,)))
            text += name + tail
    return Document("1", "", text, tuple(mentions))


def renumbered(documents: list[Document], count: int) -> Iterator[Document]:
    return (replace(d, id=str(900_000_000 + n)) for n, d in enumerate(islice(cycle(documents), count)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--device")
    parser.add_argument("--model", type=Path)
    parser.add_argument("--tagger", type=Path)
    parser.add_argument("--abstracts", type=int, default=150, help="more than 500 repeats the dev set")
    parser.add_argument("--memory", type=int, default=0, help="only stream this many, and report memory")
    parser.add_argument("--no-baseline", action="store_true")
    options = parser.parse_args()

    extractor = load_extractor(options.model, options.device)
    annotator = Annotator.load(options.tagger, options.device)
    knowledge = Knowledge(evidence_rows(options.corpora / CTD, extractor.mesh))
    dev = list(read_documents(options.corpora / "cdr/dev.pubtator"))
    documents = list(renumbered(dev, options.abstracts))

    def scoring(articles: list[Document]) -> Callable[[], int]:
        content = "".join(map(format_document, articles)).encode()

        def run() -> int:
            parsed = (item for item in read(io.BytesIO(content)) if isinstance(item, Document))
            return sum(
                len(d.relations) for d in with_predictions(parsed, annotator, extractor, knowledge, True)
            )

        return run

    plain = [replace(document, mentions=(), relations=()) for document in documents]
    print(f"{extractor.device}, {torch.get_num_threads()} threads, {len(documents)} abstracts")
    scoring(plain[:20])()
    if options.memory:
        scored = with_predictions(renumbered(dev, options.memory), annotator, extractor, knowledge, True)
        for done, _ in enumerate(scored, 1):
            if done in (500, 5000, 20_000, options.memory):
                print(f"peak after {done}: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> 10} MB")
        return

    runs: dict[str, Callable[[], object]] = {
        "relations": scoring(documents),
        "tagging and relations": scoring(plain),
    }
    if not options.no_baseline:
        runs["BERT-base"] = bert_base(documents)
    rounds = [{name: rate(len(documents), run) for name, run in runs.items()} for _ in range(ROUNDS)]
    rates = {name: median(timed[name] for timed in rounds) for name in runs}
    for name, value in rates.items():
        times = f" ({value / rates['BERT-base']:.1f} times BERT-base)" if "BERT-base" in rates else ""
        print(f"{name}: {value:.1f} abstracts/s{times}")
    print(f"100 chemicals and 100 diseases: {1 / rate(1, scoring([crowded_article(100)])):.2f} s")


if __name__ == "__main__":
    main()
