"""An article as sentences of tokens, in which a mention is a single token."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import product
from typing import NamedTuple

from cid_model.documents import CHEMICAL, DISEASE, Document, Mention
from cid_model.sentences import split

STAND_INS = {CHEMICAL: "drug", DISEASE: "disease"}


class Token(NamedTuple):
    start: int
    end: int
    text: str
    mentions: tuple[Mention, ...] = ()  # Several where they overlap.

    @property
    def concealed(self) -> str:
        """A plain noun in place of a mention, which a parser would otherwise take apart."""
        return STAND_INS[self.mentions[0].type] if self.mentions else self.text


class Sentence(NamedTuple):
    start: int
    end: int
    tokens: list[Token]


def tokenize(document: Document, word: re.Pattern[str]) -> list[Sentence]:
    """The title is the first sentence. A mention belongs to the sentence in which it starts."""
    sentences = [Sentence(start, end, []) for start, end in split(document)]
    starts = [sentence.start for sentence in sentences]
    for token in _tokens(document, word):
        sentences[bisect_right(starts, token.start) - 1].tokens.append(token)
    return sentences


def closest_sentences(first: Sequence[int], second: Sequence[int]) -> list[int]:
    """Given two entities' sentences, those that they share, or else the nearest two."""
    if shared := set(first) & set(second):
        return sorted(shared)
    return sorted(min(product(first, second), key=lambda pair: abs(pair[0] - pair[1])))


def _tokens(document: Document, word: re.Pattern[str]) -> Iterator[Token]:
    text, position = document.text, 0
    for start, end, mentions in _overlapping(document):
        yield from (Token(*match.span(), match[0]) for match in word.finditer(text, position, start))
        yield Token(start, end, text[start:end], tuple(mentions))
        position = end
    yield from (Token(*match.span(), match[0]) for match in word.finditer(text, position))


def _overlapping(document: Document) -> Iterator[tuple[int, int, list[Mention]]]:
    group: list[Mention] = []
    end = 0
    for mention in sorted(document.mentions, key=lambda m: (m.start, -m.end, m.type, m.ids)):
        if mention.type not in STAND_INS:
            continue
        if group and mention.start >= end:
            yield group[0].start, end, group
            group = []
        group.append(mention)
        end = max(end, mention.end)
    if group:
        yield group[0].start, end, group
