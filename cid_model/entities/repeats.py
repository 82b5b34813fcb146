"""Tag a name the same way throughout an article."""

from collections.abc import Iterable, Sequence

from cid_model.documents import Mention, Origin
from cid_model.entities import abbreviations


def with_short_forms(text: str, mentions: Sequence[Mention]) -> list[Mention]:
    """A short form is a mention, wherever it stands, exactly when its long form is one."""
    ending_at = {mention.end: mention for mention in mentions}
    defined = abbreviations.definitions(text)
    types = {}
    for short, definition in defined.items():
        long = ending_at.get(definition.end)
        if long and long.start <= definition.start:
            types[short] = long.type
    return with_repeats(text, [mention for mention in mentions if mention.text not in defined], types)


def with_repeats(text: str, mentions: Iterable[Mention], types: dict[str, str]) -> list[Mention]:
    """Add a mention wherever one of the names in `types` stands unmarked."""
    found = list(mentions)
    taken = bytearray(len(text))
    for mention in found:
        taken[mention.start : mention.end] = b"\1" * (mention.end - mention.start)
    for name in sorted(types, key=len, reverse=True):
        start = text.find(name)
        while start >= 0:
            end = start + len(name)
            if not (
                text[start - 1 : start].isalnum() or text[end : end + 1].isalnum() or any(taken[start:end])
            ):
                taken[start:end] = b"\1" * len(name)
                found.append(Mention(start, end, name, types[name], origin=Origin.TAGGER))
            start = text.find(name, end)
    return sorted(found, key=lambda mention: mention.start)
