"""Text with exact highlights, however its spans nest or cross."""

from collections.abc import Iterable
from html import escape
from itertools import pairwise
from typing import NamedTuple

from django.utils.safestring import SafeString, mark_safe


class Mark(NamedTuple):
    """`start` and `end` count code points. `kind` is the mention's type."""

    start: int
    end: int
    kind: str


def highlight(text: str, marks: Iterable[Mark], start: int = 0, end: int | None = None) -> SafeString:
    """`text[start:end]`, escaped, and cut wherever a mark begins or ends."""
    end = len(text) if end is None else end
    inside = [mark for mark in marks if mark.start < end and mark.end > start]
    cuts = {start, end} | {min(max(edge, start), end) for mark in inside for edge in mark[:2]}
    pieces = []
    for left, right in pairwise(sorted(cuts)):
        piece = escape(text[left:right])
        for kind in sorted({mark.kind for mark in inside if mark.start <= left < mark.end}):
            piece = f'<mark class="{escape(kind.lower())}">{piece}</mark>'
        pieces.append(piece)
    return mark_safe("".join(pieces))
