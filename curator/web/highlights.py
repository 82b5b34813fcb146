"""Text with exact highlights, however its spans nest or cross."""

from collections import defaultdict
from collections.abc import Iterable
from html import escape
from itertools import pairwise
from typing import NamedTuple

from django.utils.safestring import SafeString, mark_safe


class Mark(NamedTuple):
    """`start` and `end` count code points. `kind` is the mention's type, and `key` names it to scripts."""

    start: int
    end: int
    kind: str
    key: int | None = None


def highlight(text: str, marks: Iterable[Mark], start: int = 0, end: int | None = None) -> SafeString:
    """`text[start:end]`, escaped, and cut wherever a mark begins or ends."""
    end = len(text) if end is None else end
    opening = defaultdict(list)
    cuts = {start, end}
    for mark in marks:
        if mark.start < end and mark.end > start:
            opening[max(mark.start, start)].append(mark)
            cuts.update((max(mark.start, start), min(mark.end, end)))
    pieces = []
    covering: list[Mark] = []
    for left, right in pairwise(sorted(cuts)):
        covering = [mark for mark in covering + opening[left] if mark.end > left]
        piece = escape(text[left:right])
        pieces.append(f"<mark {_attributes(covering)}>{piece}</mark>" if covering else piece)
    return mark_safe("".join(pieces))


def _attributes(marks: list[Mark]) -> str:
    classes = sorted({escape(mark.kind.lower()) for mark in marks}) + ["nested"] * (len(marks) > 1)
    keys = " ".join(str(mark.key) for mark in marks if mark.key is not None)
    return f'class="{" ".join(classes)}"' + (f' data-mentions="{keys}"' if keys else "")
