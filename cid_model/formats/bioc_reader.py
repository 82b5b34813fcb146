"""BioC in XML and JSON, as CDR, BioRED, TeamTat, PubTator 3 and our own writer give it."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from operator import attrgetter
from typing import NamedTuple, TextIO

from cid_model.documents import Origin
from cid_model.formats import fields, json_records, limits, xml_records
from cid_model.formats.bioc_nodes import Node
from cid_model.formats.drafts import Draft
from cid_model.formats.problems import Problem, Record, counted, quoted

_ID_INFONS = ("identifier", "mesh", "concept_id", "mesh_id")
_END_INFONS = (("role1", "role2"), ("entity1", "entity2"), ("chemical", "disease"))
_CITATION_DATE = re.compile(r"[.;] ?(?:1[7-9]|20)[0-9]{2}\b")
_OFFSET = attrgetter("offset")
_ORIGINS = {origin.value: origin for origin in Origin}


class _Piece(NamedTuple):
    """A passage or a sentence that is kept."""

    node: Node
    offset: int  # In the file.
    start: int  # In the document.


def read_xml(text: TextIO) -> Iterator[Record | Problem]:
    for item in xml_records.records(text, ("document",), "id"):
        yield from [item] if isinstance(item, Problem) else _read(Node.from_xml(item.element, item.line))


def read_json(text: TextIO) -> Iterator[Record | Problem]:
    for item in json_records.records(text):
        if isinstance(item, Problem):
            yield item
        elif isinstance(item.value, dict) and "passages" in item.value:
            yield from _read(Node(item.value, item.line))
        else:
            yield Problem(item.line, "", "This JSON is not a BioC document: it has no passages.")


def _read(document: Node) -> Iterator[Record | Problem]:
    draft = Draft(document.line, document.string("pmid") or document.string("id"))
    try:
        _fill(draft, document)
    except ValueError as error:
        yield draft.left_out(error)
    else:
        yield from draft.finish()


def _fill(draft: Draft, document: Node) -> None:
    passages = document.children("passages")
    _describe(draft, document, passages[0] if passages else document)
    title, abstract, rest = _sections(passages)
    if rest:
        draft.is_excerpt = True
        kinds = quoted(", ".join(dict.fromkeys(_kind(passage) or "no type" for passage in rest)))
        draft.report("note", f"Left out of the full text: {counted(len(rest), 'passage')} ({kinds}).")
    draft.title, title_pieces = _joined(title, 0)
    draft.abstract, abstract_pieces = _joined(abstract, len(draft.title) + 1)
    draft.check_length()
    pieces = sorted(title_pieces + abstract_pieces, key=_OFFSET)

    holders = dict.fromkeys([*title, *abstract, *(piece.node for piece in pieces), document])
    own_piece = {piece.node: piece for piece in pieces}
    ids = {}  # By annotation, for the relations that refer to annotations.
    for holder in holders:
        for annotation, parts in _with_parts(holder.children("annotations")):
            ids[annotation.string("id")] = annotation.infon(*_ID_INFONS)
            try:
                _add_mention(draft, annotation, parts, [own_piece[holder]] if holder in own_piece else pieces)
            except ValueError as error:
                message = f"The mention {quoted(annotation.string('text'))} is left out. {error}"
                draft.report("warning", message, annotation.line)
    for holder in holders:
        for relation in holder.children("relations"):
            try:
                label, score = relation.infon("relation", "type"), fields.score(relation.infon("score"))
                draft.add_relation(relation.line, label, *_ends(relation, ids), score)
            except ValueError as error:
                draft.report("warning", f"A relation is left out. {error}", relation.line)


def _describe(draft: Draft, document: Node, front: Node) -> None:
    """In a full text the document's own ID is the PMC number, which must not pass for a PMID."""
    pmid = document.string("pmid") or document.infon("pmid") or front.infon("article-id_pmid")
    pmc = front.infon("article-id_pmc")
    if number := fields.pmid(pmid):
        draft.id = str(number)
    elif (id := document.string("id").strip()).isdecimal() and (id == pmc or front.infon("type") == "front"):
        draft.id = f"PMC{id}"
    else:
        draft.id = id
    citation = front.infon("journal")
    draft.journal = (
        document.string("journal") or document.infon("journal") or _CITATION_DATE.split(citation)[0]
    )
    draft.year = fields.year(document.infon("year") or front.infon("year") or document.string("date"))
    draft.doi = fields.doi(front.infon("article-id_doi") or document.infon("doi"))
    draft.doi = draft.doi or fields.doi(citation).rstrip(".")


def _kind(passage: Node) -> str:
    return passage.infon("section_type", "type", "section").strip().lower()


def _sections(passages: list[Node]) -> tuple[list[Node], list[Node], list[Node]]:
    """The title, the abstract and the rest. Without known types, the first of several is the title."""
    kinds = [_kind(passage) for passage in passages]
    if not any(kind.startswith(("title", "front", "abstract")) for kind in kinds):
        return (passages[:1], passages[1:], []) if len(passages) > 1 else ([], passages, [])
    title: list[Node] = []
    abstract: list[Node] = []
    rest: list[Node] = []
    for passage, kind in zip(passages, kinds, strict=True):
        if kind in ("title", "front") and not title and not rest:
            title.append(passage)
        elif kind.startswith("abstract") or (not kind and not rest):
            abstract.append(passage)
        else:
            rest.append(passage)
    return title, abstract, rest


def _joined(passages: list[Node], start: int) -> tuple[str, list[_Piece]]:
    pieces = []
    for passage in passages:
        sentences = [] if passage.string("text") else passage.children("sentences")
        for node in sentences or [passage]:
            try:
                offset = node.number("offset")
            except ValueError:
                offset = start  # The mentions' own text will show whether this is right.
            pieces.append(_Piece(node, offset, start))
            start += len(node.string("text")) + 1
    return " ".join(piece.node.string("text") for piece in pieces), pieces


def _with_parts(annotations: list[Node]) -> list[tuple[Node, list[str]]]:
    """CDR follows a composite mention with an annotation for each of the names within it."""
    found: list[tuple[Node, list[str]]] = []
    for annotation in annotations:
        follows_composite = found and found[-1][0].infon("compositerole") == "CompositeMention"
        if follows_composite and annotation.infon("compositerole") == "IndividualMention":
            found[-1][1].append(annotation.string("text"))
        else:
            found.append((annotation, [annotation.infon("parts")]))
    return found


def _add_mention(draft: Draft, annotation: Node, parts: list[str], pieces: list[_Piece]) -> None:
    words = annotation.string("text")
    spans = sorted([(at.number("offset"), at.number("length")) for at in annotation.children("locations")])
    if not spans or not pieces:
        raise ValueError("It has no place in the text.")
    piece = pieces[bisect_right(pieces, spans[0][0], lo=1, key=_OFFSET) - 1]
    # An offset before its passage's was counted from the start of the passage.
    shift = piece.offset if spans[0][0] >= piece.offset else 0
    spans = [(offset - shift, length) for offset, length in spans]
    if len(spans) > 1 and any(length < len(words) for _, length in spans):
        parts, words = [words], _covering(piece.node.string("text"), spans, words)
        spans = [(spans[0][0], sum(spans[-1]) - spans[0][0])]
    kind, ids = annotation.infon("type"), annotation.infon(*_ID_INFONS)
    names, origin = "|".join(filter(None, parts)), _ORIGINS.get(annotation.infon("origin"), Origin.FILE)
    for offset, length in spans:
        start = piece.start + offset
        draft.add_mention(
            annotation.line, start, start + length, words, kind, ids, names, piece.start, origin
        )


def _covering(text: str, spans: list[tuple[int, int]], words: str) -> str:
    """The text from the first to the last piece of a discontinuous mention, by characters or by bytes."""
    first, last = spans[0][0], sum(spans[-1])
    limits.check(
        max(last - first, sum(length for _, length in spans)), limits.MAX_MENTION_CHARACTERS, "characters"
    )
    for encoding, width in (("utf-32-le", 4), ("utf-8", 1)):
        data = fields.printable(text[:last]).encode(encoding)
        marked = b"".join(data[offset * width : (offset + length) * width] for offset, length in spans)
        if marked.decode(encoding, "replace").replace(" ", "") == words.replace(" ", ""):
            return data[first * width : last * width].decode(encoding, "replace")
    raise ValueError("Its locations don't mark its words.")


def _ends(relation: Node, ids: dict[str, str]) -> tuple[str, str]:
    """Infons come first, since PubTator 3's nodes don't refer to annotations."""
    for keys in _END_INFONS:
        first, second = (_end(relation, key) for key in keys)
        if first or second:
            return first, second
    nodes = [ids.get(node.string("refid"), "") for node in relation.children("nodes")]
    return (nodes[0], nodes[1]) if len(nodes) == 2 else ("", "")


def _end(relation: Node, key: str) -> str:
    """PubTator 3 gives an object in JSON, and `Chemical|MESH:D002945` in XML."""
    role = relation.infons.get(key)
    if isinstance(role, dict):
        return Node(role, relation.line).string("identifier")
    return relation.infon(key).split("|", key.startswith("role"))[-1]
