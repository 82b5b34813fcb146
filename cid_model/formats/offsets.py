"""Put mentions whose offsets miss their words where their text shows that they belong."""

import unicodedata
from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import accumulate

from cid_model.documents import Mention
from cid_model.formats.limits import MAX_MENTION_CHARACTERS

_UNITS = {"UTF-8 bytes": ("utf-8", 1), "UTF-16 units": ("utf-16-le", 2)}
_NEAR = 30  # How far a mention may move to one of several places that have its text.
_MAX_PLACES = 200  # Text that is more common than this settles nothing.


@dataclass(slots=True)
class Fit:
    """Where each mention goes, by its index among those given, and how that was found."""

    placed: dict[int, Mention] = field(default_factory=dict)
    unit: str = ""
    moved: list[int] = field(default_factory=list)
    respelled: list[int] = field(default_factory=list)
    renamed: list[int] = field(default_factory=list)
    outside: list[int] = field(default_factory=list)
    unsettled: list[int] = field(default_factory=list)


def count_exact(text: str, mentions: Sequence[Mention]) -> int:
    size = len(text)
    return sum([m.end <= size and text[m.start : m.end] == m.text != "" for m in mentions])


def fit(text: str, mentions: Sequence[Mention], anchors: Sequence[int]) -> Fit:
    """`anchors` are the places in the text from which each mention's offsets were counted."""
    result = Fit()
    if not text.isascii():
        readings = {"": mentions} | {unit: _recounted(text, mentions, anchors, unit) for unit in _UNITS}
        result.unit = max(readings, key=lambda unit: count_exact(text, readings[unit]))
        mentions = readings[result.unit]

    misfits = []
    for index, mention in enumerate(mentions):
        words = text[mention.start : mention.end] if _is_span(text, mention.start, mention.end) else ""
        if words and words == mention.text:
            result.placed[index] = mention
        elif not mention.text and _is_words(text, mention.start, mention.end):
            result.placed[index] = replace(mention, text=words)
        elif _same_but_for_spelling(words, mention.text):
            result.placed[index] = replace(mention, text=words)
            result.respelled.append(index)
        else:
            misfits.append(index)

    if result.placed and _names_in_place_of_words(text, [mentions[index] for index in misfits]):
        result.renamed = [i for i in misfits if _is_words(text, mentions[i].start, mentions[i].end)]
        for index in result.renamed:
            mention = mentions[index]
            result.placed[index] = replace(mention, text=text[mention.start : mention.end])
    _search(text, mentions, [index for index in misfits if index not in result.placed], result)
    return result


def _recounted(text: str, mentions: Sequence[Mention], anchors: Sequence[int], unit: str) -> list[Mention]:
    encoding, width = _UNITS[unit]
    counts = [0, *accumulate(len(character.encode(encoding)) // width for character in text)]

    def place(offset: int, anchor: int) -> int:
        count = counts[anchor] + offset - anchor
        return bisect_left(counts, count) + max(0, count - counts[-1] - 1)

    pairs = zip(mentions, anchors, strict=True)
    return [replace(m, start=place(m.start, anchor), end=place(m.end, anchor)) for m, anchor in pairs]


def _is_span(text: str, start: int, end: int) -> bool:
    return start < end <= min(len(text), start + MAX_MENTION_CHARACTERS)


def _is_words(text: str, start: int, end: int) -> bool:
    """Whether a span is in the text, cuts no word and has no space at an edge."""
    if not _is_span(text, start, end) or text[start].isspace() or text[end - 1].isspace():
        return False
    return not any(0 < edge < len(text) and text[edge - 1 : edge + 1].isalnum() for edge in (start, end))


def _same_but_for_spelling(words: str, given: str) -> bool:
    """PubTator transliterates its passages but not always its mentions: an alpha may stand as `a`."""
    if not words or not given or words != words.strip():
        return False
    if _spelled_out(words) == _spelled_out(given):
        return True
    if len(words) != len(given):
        return False
    differing = [a + b for a, b in zip(words, given, strict=True) if a != b]
    return 2 * len(differing) <= len(words) and not any(pair.isascii() for pair in differing)


def _spelled_out(text: str) -> str:
    if not text.isascii():
        letters = (c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))
        text = "".join(unicodedata.name(c).split()[-1] if "α" <= c <= "ω" else c for c in letters)
    return " ".join(text.casefold().split())


def _names_in_place_of_words(text: str, misfits: list[Mention]) -> bool:
    """Some PubTator 3 files give the concept's name as a mention's text, with the right offsets.

    Miscounted offsets keep a mention's length and cut words. These do neither, several times over.
    """
    inside = [m for m in misfits if m.start < len(text)]
    whole = [m for m in inside if _is_words(text, m.start, m.end)]
    other_length = {m.start for m in whole if abs(m.end - m.start - len(m.text)) > 1}
    return len(other_length) >= 3 and len(whole) >= 0.9 * len(inside)


def _search(text: str, mentions: Sequence[Mention], misfits: list[int], result: Fit) -> None:
    """Go through the text in order, since a miscount carries over to the mentions after it."""
    taken = {(m.start, m.text) for m in result.placed.values()}
    waiting = Counter(mentions[index].text for index in misfits if mentions[index].start < len(text))
    places: dict[str, list[int]] = {}
    drift = 0
    for index in sorted(misfits, key=lambda index: mentions[index].start):
        mention = mentions[index]
        words, expected = mention.text, mention.start + drift
        if min(expected, mention.start) >= len(text):
            result.outside.append(index)  # A full text's mention is not the abstract's, whatever its words.
            continue
        if words not in places:
            places[words] = _places(text, words)
        free = [place for place in places[words] if (place, words) not in taken]
        if words and expected >= 0 and text.startswith(words, expected):
            start: int | None = expected
        else:
            start = _choose(free, expected, waiting[words] if mention.start < len(text) else 0)
        waiting[words] -= 1
        if start is None:
            (result.outside if mention.end > len(text) else result.unsettled).append(index)
            continue
        drift = start - mention.start
        taken.add((start, words))
        result.placed[index] = replace(mention, start=start, end=start + len(words))
        result.moved.append(index)


def _places(text: str, words: str) -> list[int]:
    found: list[int] = []
    while (
        words and len(found) <= _MAX_PLACES and (at := text.find(words, found[-1] + 1 if found else 0)) >= 0
    ):
        found.append(at)
    return [at for at in found if _is_words(text, at, at + len(words))] if len(found) <= _MAX_PLACES else []


def _choose(free: list[int], expected: int, waiting: int) -> int | None:
    """The place that is clearly nearest, or else the first when there are as many places as mentions."""
    nearest = sorted((abs(place - expected), place) for place in free)
    if nearest and nearest[0][0] <= _NEAR and (len(nearest) == 1 or nearest[1][0] > 3 * nearest[0][0]):
        return nearest[0][1]
    return free[0] if free and len(free) == waiting else None
