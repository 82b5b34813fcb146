"""A curator's changes to an article's mentions, as functions from a document to its new mentions."""

import re
from dataclasses import replace

from django.core.exceptions import ValidationError

from cid_model.documents import CHEMICAL, DISEASE, Document, Mention, Origin
from cid_model.formats.limits import MAX_MENTION_CHARACTERS


def added(
    document: Document, start: int, end: int, type: str, ids: tuple[str, ...], everywhere: bool
) -> list[Mention]:
    """A mention of the same words and type is replaced, so adding twice does no harm."""
    _check_type(type)
    text = document.text
    if not 0 <= start < end <= len(text) or not (words := text[start:end].strip()):
        raise ValidationError("Select some words of the title or abstract.")
    if len(words) > MAX_MENTION_CHARACTERS:
        raise ValidationError(f"A mention has at most {MAX_MENTION_CHARACTERS:,} characters.")
    start = text.index(words, start)
    spans = {(start, start + len(words))}
    if everywhere:
        flags = 0 if _is_abbreviation(words) else re.IGNORECASE
        spans.update(match.span() for match in re.finditer(rf"(?<!\w){re.escape(words)}(?!\w)", text, flags))
    kept = [m for m in document.mentions if (m.start, m.end) not in spans or m.type != type]
    return kept + [Mention(a, b, text[a:b], type, ids, (), Origin.CURATOR) for a, b in sorted(spans)]


def changed(
    document: Document, index: int, type: str, ids: tuple[str, ...], everywhere: bool
) -> list[Mention]:
    _check_type(type)
    chosen = _chosen(document, index, everywhere)
    mentions = [
        replace(m, type=type, ids=ids, parts=m.parts if ids == m.ids else (), origin=Origin.CURATOR)
        if number in chosen
        else m
        for number, m in enumerate(document.mentions)
    ]
    return list(dict.fromkeys(mentions))


def removed(document: Document, index: int, everywhere: bool) -> list[Mention]:
    chosen = _chosen(document, index, everywhere)
    return [mention for number, mention in enumerate(document.mentions) if number not in chosen]


def _chosen(document: Document, index: int, everywhere: bool) -> set[int]:
    if not 0 <= index < len(document.mentions):
        raise ValidationError("The article has no such mention. Reload the page.")
    if not everywhere:
        return {index}
    model = document.mentions[index]
    fold = str if _is_abbreviation(model.text) else str.lower
    alike = (fold(model.text), model.type)
    return {number for number, m in enumerate(document.mentions) if (fold(m.text), m.type) == alike}


def _is_abbreviation(words: str) -> bool:
    """Case matters in these: NO is nitric oxide, and "no" is not."""
    return len(words) <= 4 and words != words.lower()


def _check_type(type: str) -> None:
    if type not in (CHEMICAL, DISEASE):
        raise ValidationError(f"A mention's type is {CHEMICAL} or {DISEASE}.")
