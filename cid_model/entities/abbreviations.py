"""Abbreviations that an article defines, by the method of Schwartz and Hearst (2003)."""

import re
from typing import NamedTuple

BRACKETED = re.compile(r"(?<=\s)[(\[]\s?([^\s()\[\];,][^()\[\];,]{0,14}?)\s?(?:[)\]]|[;,]\s)")
LONGEST = 150


class Definition(NamedTuple):
    """Where the long form stands, and where the short form does."""

    start: int
    end: int
    short_start: int
    short_end: int


def bracketed(text: str) -> list[tuple[int, int, int]]:
    """(End of the words before, start, end) of each short thing in brackets that could be a name."""
    return [
        (match.start() - 1, *match.span(1))
        for match in BRACKETED.finditer(text)
        if match[1].count(" ") <= 1 and any(map(str.isalpha, match[1])) and not set(match[1]) & set("=<>%")
    ]


def definitions(text: str) -> dict[str, Definition]:
    """The first definition of each short form."""
    found: dict[str, Definition] = {}
    for end, short_start, short_end in bracketed(text):
        short = text[short_start:short_end]
        if short not in found and len(short) > 1:
            before = text[max(0, end - LONGEST) : end]
            if length := _long_form_length(short, before):
                found[short] = Definition(end - length, end, short_start, short_end)
    return found


def _long_form_length(short: str, before: str) -> int:
    """Find the short form's letters from right to left; the first must begin a word."""
    letters = [letter.lower() for letter in short if letter.isalnum()]
    position = len(before)
    for index in reversed(range(len(letters))):
        position -= 1
        while position >= 0 and (
            before[position].lower() != letters[index]
            or (index == 0 and position > 0 and before[position - 1].isalnum())
        ):
            position -= 1
        if position < 0:
            return 0
    long = before[position:]
    too_wordy = len(long.split()) > min(len(letters) + 5, 2 * len(letters))
    return 0 if too_wordy or len(long) <= len(short) or ". " in long or short in long.split() else len(long)
