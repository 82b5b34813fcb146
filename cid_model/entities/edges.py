"""Repair the edges of a span, which the network decides a word at a time."""

import re

LOOSE_START = re.compile(r"(?:[\s\-,.;:/)\]}]|(?:a|an|and|in|of|or|the|to|with) )*")
LOOSE_END = re.compile(r"(?:[\s\-,.;:/(\[{]| (?:a|an|and|in|of|or|the|to|with))$")
BRACKETS = ("()", "[]", "{}")


def tidy(text: str, start: int, end: int) -> tuple[int, int]:
    """Drop loose punctuation and small words, and take in a bracket that the span opens or closes."""
    if loose := LOOSE_START.match(text, start, end):
        start = loose.end()
    while loose := LOOSE_END.search(text, max(start, end - 5), end):
        end = loose.start()
    for opening, closing in map(tuple, BRACKETS):
        open_count = text.count(opening, start, end) - text.count(closing, start, end)
        if open_count > 0 and text[end : end + 1] == closing:
            end += 1
        elif open_count < 0 and text[start - 1 : start] == opening:
            start -= 1
    return start, end
