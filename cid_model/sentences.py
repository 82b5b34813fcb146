"""Sentence boundaries."""

import sentencex

from cid_model.documents import Document


def split(document: Document) -> list[tuple[int, int]]:
    """Spans into `document.text`. The title is always the first, even when it is empty."""
    offset = len(document.title) + 1
    spans = [(0, offset - 1)]
    for sentence in sentencex.get_sentence_boundaries("en", document.abstract):
        if length := len(sentence["text"].rstrip()):
            start = offset + sentence["start_index"]
            spans.append((start, start + length))
    return spans
