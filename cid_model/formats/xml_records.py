"""An XML file's records, each parsed on its own.

Cutting the stream at the records' tags keeps memory flat and lets a malformed record cost only itself.
The parser never sees the prolog either, so no DTD is fetched and no entity can be declared.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple, TextIO

from lxml import etree

from cid_model.formats.fields import printable
from cid_model.formats.problems import Problem, Refused
from cid_model.formats.streams import Window

Element = etree._Element

_PROLOG = re.compile(r"(?:\s|<\?[^>]*+>|<!--.*?-->|<!DOCTYPE[^>\[]*+(?:\[[^\]]*+\]\s*+)?>)*+", re.S | re.I)
_START_TAG = re.compile(r"<([\w:.-]++)([^<>]*+)")
_NAMESPACE = re.compile(r"""\sxmlns:[\w.-]++=(?:"[^"<&]*+"|'[^'<&]*+')""")
_CONTROLS = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_SKIPPED = {"<!--": "-->", "<![CDATA[": "]]>"}
_LONGEST_TAG = 500


class XmlRecord(NamedTuple):
    line: int
    element: Element


def root_name(head: str) -> str:
    if "<!ENTITY" in head:
        raise Refused("The XML declares entities, which are never expanded. Remove the declarations.")
    root = _root(head)
    return root[1] if root else ""


def _root(head: str) -> re.Match[str] | None:
    prolog = _PROLOG.match(head)
    return _START_TAG.match(head, prolog.end() if prolog else 0)


def text_of(element: Element | None) -> str:
    """All of an element's text, that within inline tags included."""
    if element is None:
        return ""
    return "".join(map(str, element.itertext())) if len(element) else element.text or ""


def records(text: TextIO, names: tuple[str, ...], id_tag: str) -> Iterator[XmlRecord | Problem]:
    """`id_tag` holds a record's ID, which names a malformed one in its problem."""
    window = Window(text)
    window.extend()
    root = _root(window.buffer)
    namespaces = "".join(_NAMESPACE.findall(root[2][:2000])) if root else ""
    parser = etree.XMLParser(resolve_entities=False, no_network=True, remove_comments=True, remove_pis=True)
    for line, source in _sources(window, names):
        try:
            wrapped = f"<r{printable(namespaces)}>{_CONTROLS.sub(' ', source)}</r>"
            yield XmlRecord(line, etree.fromstring(wrapped, parser)[0])
        except etree.XMLSyntaxError as error:
            id = re.search(rf"<{id_tag}\b[^<>]{{0,99}}>\s*+([^<\s]{{1,64}})", source)
            cause = printable(str(error.msg).partition(", line ")[0])[:200]
            message = f"The record is left out: its XML is malformed or cut short ({cause})."
            yield Problem(line + (error.lineno or 1) - 1, printable(id[1]) if id else "", message)
    if root and root[1] not in names and f"</{root[1]}" not in window.buffer and not root[2].endswith("/"):
        yield Problem(window.line, "", f"The file is cut short: it ends without </{root[1]}>.")


def _sources(window: Window, names: tuple[str, ...]) -> Iterator[tuple[int, str]]:
    """Each record's line and text. One that lacks its end tag runs to the next record."""
    marks = re.compile(rf"<(?:!--|!\[CDATA\[|(/?)(?:{'|'.join(names)})(?:\s[^<>]{{0,{_LONGEST_TAG}}}|/)?>)")
    inside = False
    scanned = 0  # From the window's position, which stays at the start of an open record.
    while True:
        mark = marks.search(window.buffer, window.position + scanned)
        closer = _SKIPPED.get(mark[0]) if mark else None
        end = window.buffer.find(closer, mark.end()) if mark and closer else 0
        if mark is None or end < 0:
            # A tag may lie across the end of the buffer.
            resume = mark.start() if mark else len(window.buffer) - 2 * _LONGEST_TAG
            resume = max(resume, window.position + scanned)
            if not inside:
                window.move_to(resume)
            scanned = resume - window.position
            if not window.extend():
                inside = inside or mark is not None  # The parser reports a comment that never ends.
                break
        elif closer:
            scanned = end + len(closer) - window.position
        else:
            cut = mark.end() if mark[1] else mark.start()
            if inside:
                yield window.line, window.buffer[window.position : cut]
            elif mark[1]:
                window.move_to(mark.start())
                yield window.line, mark[0]  # The start tag is damaged, and the parser will say so.
            window.move_to(cut)
            inside, scanned = not mark[1], mark.end() - cut
    if inside:
        yield window.line, window.buffer[window.position :]
