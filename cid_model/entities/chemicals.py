"""Other ways to write a chemical's name."""

import re
from collections.abc import Iterator
from string import ascii_lowercase

from cid_model.knowledge.mesh_table import name_key

SALT = (
    r"(?:di)?hydrochloride|hcl|hydrobromide|bromide|chloride|sul(?:f|ph)ate|mesylate|maleate|tartrate|citrate"
    r"|acetate|fumarate|succinate|besylate|phosphate|(?:di)?sodium|potassium|calcium|(?:mono|di|tri)?hydrate"
)
# What can be taken off a name and leave the same MeSH concept.
TRIMMINGS = [
    re.compile(pattern)
    for pattern in [
        r"^[\[(]?\d{1,3}[A-Z][a-z]?[\])]-?",  # [3H]-naloxone
        r"^\(?(?:[+-]|\+/?-|±|\d?[RS](?:,? ?\d?[RS])?)\)-?",  # (+/-)-propranolol
        r"(?i)^(?:d,?l|[dl])-",
        rf"(?i) (?:{SALT}|salts?|ions?|\d+ ?%)$",
        r"(?i)^(?:(?:di)?sodium|reduced|racemic|recombinant|liposomal) ",
        r" ?\(?(?:\d?\+{1,3}|(?<=[a-z( ])(?:I{2,3}|IV|VI))\)?$",  # Ca2+, Cr(VI)
    ]
]
RESPELLINGS = [
    (re.compile(pattern, re.IGNORECASE), replacement)
    for pattern, replacement in [
        (r"ate$", "ic acid"),
        (r"ic acid$", "ate"),
        (r"s$", ""),
        (r"(?<!s)$", "s"),
        (r"(?<=[a-z])$", " compounds"),
        (r"sulph", "sulf"),
        (r"[ao]e", "e"),
        (r"(?<=in)e$", ""),
        (r"(?<=in)$", "e"),
        (r"\balpha\b", "alfa"),
        (r"\bpara-?", "p-"),
        (r"(?<=[a-z]{4}) (?=\w$)", "s "),  # Prostaglandins E
        (r"\bblock(?:ers?|ing (?:agent|drug)s?)$", "antagonists"),
        (r"\bdrugs?$", "agents"),
    ]
]
SHORTEST_TYPO = 9
VOWELS = "aeiouy"


def variants(name: str) -> Iterator[str]:
    """Respellings first, then the same without a label, stereo prefix, salt or charge."""
    for form in dict.fromkeys([name, *(trimming.sub("", name) for trimming in TRIMMINGS)]):
        if form != name:
            yield form
        if len(form) > 4:
            for pattern, replacement in RESPELLINGS:
                if (changed := pattern.sub(replacement, form)) != form:
                    yield changed


def corrections(name: str) -> list[str]:
    """Keys one slip of the pen away. A changed consonant, digit or ending usually makes another compound."""
    key = name_key(name)
    if not SHORTEST_TYPO <= len(key) <= 30 or not key.isalpha():
        return []
    found = []
    for index in range(3, len(key) - 3):
        before, letter, after = key[:index], key[index], key[index + 1 :]
        found += [before + after, before + after[0] + letter + after[1:]]
        found += [before + extra + letter + after for extra in ascii_lowercase]
        found += [before + vowel + after for vowel in VOWELS if letter in VOWELS]
    return found
