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
_LONGEST_TOKEN = 32  # A fault this near the end of the buffer may be only that: the end of the buffer.


class JsonRecord(NamedTuple):
    line: int
    value: Any


class _Malformed(ValueError):
    pass


def records(text: TextIO) -> Iterator[JsonRecord | Problem]:
    """A collection, PubTator 3's wrapper, a bare document, a list of any of these, or one of them a line."""
    window = Window(text)
    resumed = False
    while first := _peek(window):
        start = window.line
        if resumed and first in ",]}":  # What is left of the list that held the fault.
            window.move_to(window.position + 1)
            continue
        try:
            yield from _documents(window, 0)
        except _Malformed as error:
            # A line that is cut short shows only when the next one starts.
            at_next = window.line > start and window.buffer.startswith("\n{", window.position - 1)
            line = window.line - at_next
            message = f"The JSON from line {start:,} is malformed or cut short on line {line:,} ({error})."
            if not at_next and not _skip_to_next_line_of_json(window):
                raise Refused(f"{message} Nothing after it is read.") from error
            resumed = True
            yield Problem(line, "", f"{message} Reading goes on at line {window.line:,}.")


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
            at_end = error.msg.startswith("Unterminated") or len(window.buffer) - error.pos < _LONGEST_TOKEN
            if not at_end or not window.extend():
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
