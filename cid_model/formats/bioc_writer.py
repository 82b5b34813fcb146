"""Documents as a BioC collection, written one at a time. Offsets count characters."""

import json
from collections.abc import Iterable, Iterator
from datetime import date

import bioc
from bioc.biocjson.encoder import toJSON
from bioc.biocxml.encoder import encode_document
from lxml import etree

from cid_model.documents import CHEMICAL, DISEASE, Document, Mention, Origin
from cid_model.formats.fields import printable
from cid_model.formats.pubtator import LABELS

_SOURCE = "CID Curator"


def format_xml(documents: Iterable[Document]) -> Iterator[str]:
    yield '<?xml version="1.0" encoding="UTF-8"?>\n<!DOCTYPE collection SYSTEM "BioC.dtd">\n'
    yield f"<collection><source>{_SOURCE}</source><date>{date.today():%Y%m%d}</date><key/>\n"
    for document in documents:
        yield etree.tostring(encode_document(_as_bioc(document)), encoding="unicode") + "\n"
    yield "</collection>\n"


def format_json(documents: Iterable[Document]) -> Iterator[str]:
    collection = {
        "source": _SOURCE,
        "date": f"{date.today():%Y%m%d}",
        "key": "",
        "infons": {},
        "documents": [],
    }
    yield json.dumps(collection).removesuffix("]}")
    for index, document in enumerate(documents):
        yield (",\n" if index else "\n") + json.dumps(toJSON(_as_bioc(document)), ensure_ascii=False)
    yield "\n]}\n"


def _as_bioc(document: Document) -> bioc.BioCDocument:
    result = bioc.BioCDocument()
    result.id = printable(document.id)
    result.infons = _infons(journal=document.journal, year=document.year, doi=document.doi)
    title = bioc.BioCPassage.of_text(printable(document.title), 0)
    abstract = bioc.BioCPassage.of_text(printable(document.abstract), len(document.title) + 1)
    title.infons["type"], abstract.infons["type"] = "title", "abstract"
    result.passages = [title, abstract]
    for index, mention in enumerate(document.mentions):
        (title if mention.start < abstract.offset else abstract).add_annotation(_annotation(index, mention))
    for index, given in enumerate(document.relations):
        relation = bioc.BioCRelation()
        relation.id = f"R{index}"
        relation.infons = _infons(
            relation=LABELS[given.type], Chemical=given.chemical, Disease=given.disease, score=given.score
        )
        result.add_relation(relation)
    return result


def _annotation(index: int, mention: Mention) -> bioc.BioCAnnotation:
    annotation = bioc.BioCAnnotation()
    annotation.id, annotation.text = str(index), printable(mention.text)
    is_concept = mention.type in (CHEMICAL, DISEASE)
    annotation.infons = _infons(
        type=mention.type,
        identifier="|".join(f"MESH:{id}" if is_concept and ":" not in id else id for id in mention.ids)
        or "-",
        parts="|".join(mention.parts),
        origin=None if mention.origin is Origin.FILE else mention.origin,
    )
    annotation.add_location(bioc.BioCLocation(mention.start, mention.end - mention.start))
    return annotation


def _infons(**values: object) -> dict[str, str]:
    return {key: printable(str(value)) for key, value in values.items() if value not in (None, "")}
