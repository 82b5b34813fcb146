"""The words and tags that have a vector."""

from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from cid_model.zheng.text import PREFIXES, Word

PADDING, UNKNOWN = "<padding>", "<unknown>"
# A bare prefix stands for a chemical or disease that has no ID, or no vector of its own.
RESERVED = [PADDING, UNKNOWN, *(prefix + end for prefix in PREFIXES.values() for end in ("", "start", "end"))]


class Vocabulary:
    def __init__(self, words: Sequence[str], tags: Sequence[str]) -> None:
        self.words = {word: row for row, word in enumerate(dict.fromkeys([*RESERVED, *words]))}
        self.tags = {tag: row for row, tag in enumerate(dict.fromkeys([PADDING, UNKNOWN, *tags]))}

    def encode(self, sentence: Iterable[Word]) -> NDArray[np.int32]:
        """Rows of the two tables, [words, 2]. An empty sentence is one padding word."""
        rows = [(self._row(word), self.tags.get(word.tag, 1)) for word in sentence]
        return np.array(rows or [(0, 0)], np.int32)

    def _row(self, word: Word) -> int:
        return self.words.get(word.text) or self.words[PREFIXES[word.concept[0]] if word.concept else UNKNOWN]
