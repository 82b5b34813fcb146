"""Reduce a disease name to the stems that carry its meaning."""

import re
from functools import lru_cache

from cid_model.knowledge.mesh_table import words

FILLERS = frozenset(["a", "an", "and", "by", "for", "in", "of", "on", "or", "s", "the", "to", "with"])
BRITISH = re.compile(r"[ao](?=e[a-z]{2})|(?<=[a-z]{2}o)u(?=r(?:s|al|ally)?$)")
SUFFIX = re.compile(
    r"(?<=[a-z]{4})(?:ations?|ating|ated|atory|ically|ical|ities|ity|ments?|ness|ions?|ings?|ives?|ous|ally|als?"
    r"|ias?|ies|ics?|iac|ed|es|us|um|ar|y|e|a|i|(?<!s)s)$"
)
ENDINGS = [
    (re.compile(pattern), replacement)
    for pattern, replacement in [
        (r"(?<=...)o(?:tic|ses|sis)$", "osis"),
        (r"(?<=...)it(?:ic|ides|is)$", "itis"),
        (r"(?<=..)(?:y|e)(?:tic|ses|sis)$", "esis"),
        (r"omat(?:a|ous)$|omas?$", "oma"),
        (r"plas(?:tic|ias?|ms?)$", "plas"),
        (r"(?<=..)en(?:t|ce|cy|cies)$", "en"),
        (r"^(...)s$", r"\1"),
    ]
]


def stems(name: str) -> frozenset[str]:
    return frozenset(stem for word in words(name) for stem in _stems_of(word))


@lru_cache(100_000)
def _stems_of(word: str) -> tuple[str, ...]:
    if word in FILLERS and word != "a":  # As in hepatitis A.
        return ()
    word = BRITISH.sub("", word)
    for pattern, replacement in ENDINGS:
        word, changed = pattern.subn(replacement, word)
        if changed:
            return (word,)
    stem = "toxic" if word.startswith("toxic") else SUFFIX.sub("", word)
    return (stem,)
