from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import NamedTuple

from curator.exports.articles import write_bioc_json, write_bioc_xml, write_pubtator, write_training
from curator.exports.ctd import write_ctd
from curator.exports.evidence import write_evidence
from curator.exports.selection import Accepted, Selection

TSV = "text/tab-separated-values; charset=utf-8"
CSV = "text/csv; charset=utf-8"
TEXT = "text/plain; charset=utf-8"


class Layout(NamedTuple):
    label: str
    extension: str
    content_type: str
    write: Callable[[Selection, Iterable[list[Accepted]]], Iterator[str]]
    citable: bool = False  # It takes only relations with MeSH IDs and a PMID.
    whole_only: bool = False


LAYOUTS = {
    "ctd-tsv": Layout("CTD layout, TSV", "ctd.tsv", TSV, partial(write_ctd, delimiter="\t"), citable=True),
    "ctd-csv": Layout("CTD layout, CSV", "ctd.csv", CSV, partial(write_ctd, delimiter=","), citable=True),
    "evidence-tsv": Layout("Evidence, TSV", "evidence.tsv", TSV, partial(write_evidence, delimiter="\t")),
    "evidence-csv": Layout("Evidence, CSV", "evidence.csv", CSV, partial(write_evidence, delimiter=",")),
    "pubtator": Layout("PubTator", "pubtator", TEXT, write_pubtator),
    "bioc-xml": Layout("BioC XML", "bioc.xml", "application/xml", write_bioc_xml),
    "bioc-json": Layout("BioC JSON", "bioc.json", "application/json", write_bioc_json),
    "training-pubtator": Layout("Training data", "training.pubtator", TEXT, write_training, whole_only=True),
}
