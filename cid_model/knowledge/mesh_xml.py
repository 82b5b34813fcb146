"""Build a MeSH table from NLM's descriptor and supplementary XML."""

import gzip
import re
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from lxml import etree

from cid_model.knowledge.mesh import MESH_ID, Mesh
from cid_model.knowledge.mesh_table import Record, read_table, write_table

CAS = re.compile(r"\d{2,7}-\d\d-\d\b")


class MeshFileError(ValueError):
    """A file can't be used; the message says why."""


class Summary(NamedTuple):
    descriptors: int
    supplementary: int
    replaced: int  # Earlier IDs that point at one of the new release.
    kept: int  # Earlier IDs that the release lacks, and that have no successor.


class _Layout(NamedTuple):
    label: str
    record: str
    id: str
    name: str


DESCRIPTORS = _Layout("descriptor", "DescriptorRecord", "DescriptorUI", "DescriptorName")
SUPPLEMENTARY = _Layout(
    "supplementary", "SupplementalRecord", "SupplementalRecordUI", "SupplementalRecordName"
)


def build_table(descriptors: Path, supplementary: Path, out: Path, previous: Mesh) -> Summary:
    """Write the release to `out`, with every ID of `previous` that it drops, so that those stay usable."""
    new = {record.id: record for record in _read(descriptors, DESCRIPTORS)}
    descriptor_count = len(new)
    new |= {record.id: record for record in _read(supplementary, SUPPLEMENTARY)}
    dropped = [record for record in read_table(previous.table) if record.id not in new]
    headings = {record.name.lower() for record in dropped}
    owners = {
        name.lower(): record.id
        for record in reversed(new.values())  # So that a descriptor wins.
        for name in record.names
        if name.lower() in headings
    }
    # A record that was replaced earlier follows its successor, wherever that went.
    successors = {
        record.id: owners.get(record.name.lower(), "") for record in dropped if not record.replaced_by
    }
    retired = [
        record._replace(
            replaced_by=successors.get(record.replaced_by or record.id) or record.replaced_by,
        )
        for record in dropped
    ]
    places = {number for record in new.values() for number in record.tree_numbers}
    records = [*new.values(), *(_out_of_the_way(record, places) for record in retired)]
    write_table(sorted(records, key=lambda record: not record.tree_numbers), out)
    replaced = sum(bool(record.replaced_by) for record in retired)
    return Summary(descriptor_count, len(new) - descriptor_count, replaced, len(retired) - replaced)


def _out_of_the_way(record: Record, places: set[str]) -> Record:
    """NLM reuses tree numbers, and a dropped descriptor must not sit on its successor's."""
    return record._replace(tree_numbers=tuple(n for n in record.tree_numbers if n not in places))


def _read(path: Path, layout: _Layout) -> Iterator[Record]:
    found = False
    try:
        with path.open("rb") as raw:
            stream = gzip.GzipFile(fileobj=raw) if raw.peek(2).startswith(b"\x1f\x8b") else raw
            tags = (DESCRIPTORS.record, SUPPLEMENTARY.record)
            for _, element in etree.iterparse(stream, tag=tags, resolve_entities=False):
                if element.tag != layout.record:  # The other file of the two.
                    break
                found = True
                yield _record(element, layout, path)
                element.clear()
                if (parent := element.getparent()) is not None:
                    del parent[: parent.index(element)]
    except (etree.XMLSyntaxError, OSError, EOFError, zlib.error) as error:
        raise MeshFileError(f"{path.name} can't be read as NLM's {layout.label} XML: {error}") from error
    if not found:
        raise MeshFileError(f"{path.name} is not NLM's {layout.label} XML: it has no {layout.record}.")


def _record(element: etree._Element, layout: _Layout, path: Path) -> Record:
    def texts(where: str, within: etree._Element = element) -> list[str]:
        # Tabs, line ends and bars separate the table's fields.
        found = (" ".join((node.text or "").replace("|", " ").split()) for node in within.iterfind(where))
        return list(dict.fromkeys(filter(None, found)))

    ids, names = texts(layout.id), texts(f"{layout.name}/String")
    if not (ids and names and MESH_ID.fullmatch(ids[0])):
        raise MeshFileError(f"{path.name}, line {element.sourceline}: a record lacks its ID or name.")
    # Since 2013 the registry number is often the FDA's, and the CAS number is the first related one.
    preferred = "ConceptList/Concept[@PreferredConceptYN='Y']"
    numbers = texts(f"{preferred}//RegistryNumber") + [
        number
        for number in texts(f"{preferred}//RelatedRegistryNumber")
        if number.partition(" ")[2].lower() in ("", f"({names[0].lower()})")  # Others are salts or isomers.
    ]
    mapped = texts("HeadingMappedToList/HeadingMappedTo/DescriptorReferredTo/DescriptorUI")
    return Record(
        id=ids[0],
        name=names[0],
        synonyms=tuple(
            term for term in texts("ConceptList/Concept/TermList/Term/String") if term != names[0]
        ),
        tree_numbers=tuple(texts("TreeNumberList/TreeNumber")),
        mapped_to=tuple(id.lstrip("*") for id in mapped),
        cas=next((match[0] for number in numbers if (match := CAS.match(number))), ""),
    )
