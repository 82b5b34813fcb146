"""Tag a name the same way throughout an article."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from cid_model.documents import Mention
from cid_model.entities import abbreviations

SHORTEST_REPEAT = 2  # One letter is too often something else.


def with_short_forms(text: str, mentions: Sequence[Mention]) -> list[Mention]:
    """A short form is a mention, wherever it stands, exactly when its long form is one."""
    ending_at = {mention.end: mention for mention in mentions}
    defined = abbreviations.definitions(text)
    short_forms = []
    for short, definition in defined.items():
        long = ending_at.get(definition.end)
        if long and long.start <= definition.start:
            short_forms.append(replace(long, text=short))
    return with_repeats(text, [mention for mention in mentions if mention.text not in defined], short_forms)


def with_repeats(text: str, mentions: Sequence[Mention], models: Iterable[Mention]) -> list[Mention]:
    """Add a copy of each model wherever its text stands unmarked, as whole words."""
    found = list(mentions)
    taken = bytearray(len(text))
    for mention in found:
        taken[mention.start : mention.end] = b"\1" * (mention.end - mention.start)
    named = {model.text: model for model in models if len(model.text) >= SHORTEST_REPEAT}
    for name in sorted(named, key=len, reverse=True):
        start = text.find(name)
        while start >= 0:
            end = start + len(name)
            in_a_word = text[start - 1 : start].isalnum() or text[end : end + 1].isalnum()
            if not in_a_word and not any(taken[start:end]):
                taken[start:end] = b"\1" * len(name)
                found.append(replace(named[name], start=start, end=end))
            start = text.find(name, end)
    return sorted(found, key=lambda mention: mention.start)
