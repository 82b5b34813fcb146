"""The documents of a BioC JSON file, decoded one at a time from whatever holds them."""

import json
import re
from collections.abc import Iterator
from typing import Any, NamedTuple, TextIO

from cid_model.formats.problems import Problem, Refused
from cid_model.formats.streams import Window

_LISTS = ("documents", "PubTator3")
_NOT_SPACE = re.compile(r"[^\s\ufeff]")
_DECODER = json.JSONDecoder()
_MAX_DEPTH = 4
_MAX_KEYS = 1_000


class JsonRecord(NamedTuple):
    line: int
    value: Any


class _Malformed(ValueError):
    pass


def records(text: TextIO) -> Iterator[JsonRecord | Problem]:
    """A collection, PubTator 3's wrapper, a bare document, a list of any of these, or one of them a line."""
    window = Window(text)
    while _peek(window):
        line = window.line
        try:
            yield from _documents(window, 0)
        except _Malformed as error:
            # A line that is cut short shows only when the next one starts.
            at_next = window.line > line and window.buffer.startswith("\n{", window.position - 1)
            line = window.line - at_next
            message = f"The JSON on line {line:,} is malformed or cut short ({error})."
            if not at_next and not _skip_to_next_line_of_json(window):
                raise Refused(f"{message} Nothing after it is read.") from error
            yield Problem(line, "", message)


def _documents(window: Window, depth: int) -> Iterator[JsonRecord]:
    opening, line = _peek(window), window.line
    if opening == "[" and depth < _MAX_DEPTH:
        for _ in _items(window, "]"):
            yield from _documents(window, depth + 1)
    elif opening == "{" and depth < _MAX_DEPTH:
        # Only the keys tell a collection from a document, and a collection must not be decoded whole.
        members: dict[str, Any] = {}
        is_collection = False
        for _ in _items(window, "}"):
            key = _value(window)
            _expect(window, ":")
            if key in _LISTS and _peek(window) == "[":
                is_collection = True
                for _ in _items(window, "]"):
                    _peek(window)
                    yield JsonRecord(window.line, _value(window))
            elif len(members) < _MAX_KEYS:
                members[str(key)] = _value(window)
            else:
                raise _Malformed("too many keys")
        if not is_collection:
            yield JsonRecord(line, members)
    else:
        yield JsonRecord(line, _value(window))


def _items(window: Window, closing: str) -> Iterator[None]:
    """Stop before each item of the list or object that opens here, for the caller to read it."""
    window.move_to(window.position + 1)
    while _peek(window) != closing:
        yield
        if _peek(window) != closing:
            _expect(window, ",")
    window.move_to(window.position + 1)


def _peek(window: Window) -> str:
    while not (found := _NOT_SPACE.search(window.buffer, window.position)):
        window.move_to(len(window.buffer))
        if not window.extend():
            return ""
    window.move_to(found.start())
    return found[0]


def _expect(window: Window, character: str) -> None:
    if _peek(window) != character:
        raise _Malformed(f"expecting {character!r}")
    window.move_to(window.position + 1)


def _value(window: Window) -> Any:
    _peek(window)
    while True:
        try:
            value, end = _DECODER.raw_decode(window.buffer, window.position)
        except json.JSONDecodeError as error:
            # No token spans lines, so more text can help only when the fault is on the buffer's last line.
            if window.buffer.find("\n", error.pos) >= 0 or not window.extend():
                window.move_to(error.pos)
                raise _Malformed(error.msg.removesuffix(" at").lower()) from error
        except (RecursionError, ValueError) as error:
            raise _Malformed("nested too deeply, or a number too long") from error
        else:
            may_go_on = isinstance(value, int | float) and len(window.buffer) - end <= 2
            if not may_go_on or not window.extend():
                window.move_to(end)
                return value


def _skip_to_next_line_of_json(window: Window) -> bool:
    while (found := window.buffer.find("\n{", window.position)) < 0:
        window.move_to(max(window.position, len(window.buffer) - 1))
        if not window.extend():
            return False
    window.move_to(found + 1)
    return True
