"""CPU time of the readers and writers, beside the `bioc` package's on the same bytes.

python benchmarks/formats.py CDR_DEV.pubtator [--ctd-rows N]
"""

import argparse
import gzip
import io
import resource
import tempfile
import time
from collections import deque
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from pathlib import Path

import bioc.pubtator
from bioc import biocjson, biocxml

from cid_model.documents import Document
from cid_model.formats import bioc_writer, pubtator, read, read_documents
from cid_model.knowledge.ctd import COLUMNS, read_ctd

COPIES = 10
ROUNDS = 3

Reader = Callable[[io.BytesIO], Iterable[object]]
Writer = Callable[[list[Document]], Iterable[str]]

FORMATS: dict[str, tuple[Writer, Reader]] = {
    "PubTator": (
        lambda documents: map(pubtator.format_document, documents),
        lambda stream: bioc.pubtator.iterparse(io.TextIOWrapper(stream, "utf-8")),
    ),
    "BioC XML": (bioc_writer.format_xml, biocxml.BioCXMLDocumentReader),
    "BioC JSON": (bioc_writer.format_json, lambda stream: biocjson.load(stream).documents),
}


def cpu_seconds(make: Callable[[], Iterable[object]]) -> float:
    start = time.process_time()
    deque(make(), maxlen=0)
    return time.process_time() - start


def read_bytes(reader: Reader, content: bytes) -> Iterable[object]:
    return reader(io.BytesIO(content))


def articles(path: Path) -> None:
    documents = [replace(d, id=str(id)) for id, d in enumerate(list(read_documents(path)) * COPIES, 1)]
    print(f"Microseconds an article, best of {ROUNDS} runs over {len(documents):,}")
    print(f"{'':10}{'read':>8}{'bioc':>8}{'write':>8}")
    for name, (write, peer) in FORMATS.items():
        content = "".join(write(documents)).encode()
        jobs = (
            partial(read_bytes, read, content),
            partial(read_bytes, peer, content),
            partial(write, documents),
        )
        best = [min(cpu_seconds(job) for _ in range(ROUNDS)) for job in jobs]
        print(f"{name:10}" + "".join(f"{seconds / len(documents) * 1e6:8.0f}" for seconds in best))


def ctd(rows: int) -> None:
    """An invented full file, in which one row in fifty is curated."""
    with tempfile.TemporaryFile() as file:
        with gzip.open(file, "wt", compresslevel=1) as text:
            text.write("# " + "\t".join(COLUMNS) + "\n")
            for row in range(rows):
                chemical, disease = row // 300, row * 7 % 7_000
                evidence = f"\tGENE{row % 9_000}\t{row % 997 / 10}" if row % 50 else "marker/mechanism\t\t"
                pair = f"Chemical {chemical}\tC{chemical:06}\t\tDisease {disease}\tMESH:D{disease:06}"
                text.write(f"{pair}\t{evidence}\t\t{row + 1}|{row + 2}\n")
        file.seek(0)
        seconds = cpu_seconds(lambda: read_ctd(file))
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024
    print(f"CTD: {rows:,} rows in {seconds:.1f} CPU s; the process peaked at {peak} MB")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--ctd-rows", type=int, default=5_000_000)
    arguments = parser.parse_args()
    ctd(arguments.ctd_rows)
    articles(arguments.corpus)
