"""Other ways to write a chemical's name."""

import re
from collections.abc import Iterator

LABEL = re.compile(
    r"^(?:[\[(]?\d{1,3}[A-Z][a-z]?[\])]-?|\(?(?:[+-]|\+/?-|±|[RS]|R,? ?S)\)-?|(?:[dlDL]|dl|DL|d,l|D,L)-)"
)
FORM = re.compile(
    r" (?:(?:di)?hydrochloride|hcl|hydrobromide|bromide|chloride|sul(?:f|ph)ate|mesylate|maleate|tartrate|citrate"
    r"|acetate|fumarate|succinate|besylate|phosphate|(?:di)?sodium|potassium|calcium|(?:mono|di|tri)?hydrate"
    r"|salts?|ions?)$",
    re.IGNORECASE,
)
CHARGE = re.compile(r"\s?\(?(?:\d?\+{1,3}|I{2,3}|I?V|VI)\)?$")
RESPELLINGS = [
    (re.compile(pattern, re.IGNORECASE), replacement)
    for pattern, replacement in [
        (r"s$", ""),
        (r"(?<!s)$", "s"),
        (r"sulph", "sulf"),
        (r"[ao]e", "e"),
        (r"(?<=in)e$", ""),
        (r"(?<=in)$", "e"),
        (r"ate$", "ic acid"),
        (r"ic acid$", "ate"),
    ]
]


def variants(name: str) -> Iterator[str]:
    """Respellings first, then the same without a label, stereo prefix, salt or charge."""
    for form in dict.fromkeys([name, LABEL.sub("", name), FORM.sub("", name), CHARGE.sub("", name)]):
        if form != name:
            yield form
        if len(form) > 4:
            for pattern, replacement in RESPELLINGS:
                if (changed := pattern.sub(replacement, form)) != form:
                    yield changed
