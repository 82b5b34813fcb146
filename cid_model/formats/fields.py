"""Single values as files spell them: text, PMIDs, years, DOIs and scores."""

import math
import re
from urllib.parse import unquote

from cid_model.formats import limits

_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufeff\ufffe\uffff]")
_PMID = re.compile(
    r"(?:(?:pmid|pubmed)\s?:?\s*|(?:https?://)?(?:pubmed\.ncbi\.nlm\.nih\.gov|www\.ncbi\.nlm\.nih\.gov/pubmed)/)?"
    r"'?0*([1-9][0-9]{0,8})(?:[.,]0{1,2}|/(?:[?#]\S*)?)?",  # Spreadsheets and data frames add ' and .0.
    re.IGNORECASE,
)
_YEAR = re.compile(r"(?<![0-9])(?:1[7-9]|20)[0-9]{2}(?![0-9])")
_DOI = re.compile(r"\b10\.[0-9]{4,9}/\S+")


def printable(text: str) -> str:
    """A space for each character that a line of text, XML or a database can't hold. Offsets stay true."""
    return text if text.isprintable() else _UNPRINTABLE.sub(" ", text)


def one_line(text: str) -> str:
    """For text without offsets: line breaks and runs of spaces become one space."""
    text = printable(text).strip()
    return re.sub("  +", " ", text) if "  " in text else text


def pmid(text: str) -> int | None:
    """A PMID, bare, labelled or as PubMed's address."""
    match = _PMID.fullmatch(text.strip())
    return int(match[1]) if match else None


def year(text: str) -> int | None:
    match = _YEAR.search(text)
    return int(match[0]) if match else None


def doi(text: str) -> str:
    """The DOI within a field, without its resolver or label."""
    match = _DOI.search(printable(unquote(text) if "doi.org/" in text else text))
    return match[0] if match and len(match[0]) <= limits.MAX_DOI_CHARACTERS else ""


def score(text: str) -> float | None:
    """A finite number, with a decimal point or comma."""
    try:
        number = float(text.replace(",", "."))
    except ValueError:
        return None
    return number if math.isfinite(number) else None
