"""Single values as files spell them: text, PMIDs, years, DOIs and scores."""

import math
import re
from unicodedata import normalize
from urllib.parse import unquote

from cid_model.formats import limits

_UNPRINTABLE = re.compile(r"[\x00-\x1f\ud800-\udfff\ufffe\uffff]")
_PMID = re.compile(
    r"(?:(?:pmid|pubmed)\s?:?\s*|(?:https?://)?(?:pubmed\.ncbi\.nlm\.nih\.gov|www\.ncbi\.nlm\.nih\.gov/pubmed)/)?"
    r"'?0*([1-9][0-9]{0,8})(?:[.,]0{1,2}|/(?:[?#]\S*)?)?",  # Spreadsheets and data frames add ' and .0.
    re.IGNORECASE,
)
ROUNDED_NUMBER = re.compile(r"([0-9])[.,]?([0-9]*)[eE]\+?([0-9]{1,2})")
GROUPED_DIGITS = re.compile(r"[0-9]{1,3}(?:[,.'\s][0-9]{3}){1,2}")
_YEAR = re.compile(r"(?<![0-9])(?:1[7-9]|20)[0-9]{2}(?![0-9])")
_DOI = re.compile(r"\b10\.[0-9]{4,9}/\S+")


def printable(text: str) -> str:
    """A space for each character that a line of text, XML or a database can't hold. Offsets stay true."""
    return text if text.isprintable() else _UNPRINTABLE.sub(" ", text)


def one_line(text: str) -> str:
    """For text without offsets: line breaks and runs of spaces become one space."""
    if text.isprintable() and "  " not in text:
        return text.strip()
    return " ".join(printable(text).replace("\ufeff", "").split())


def pmid(text: str) -> int | None:
    """A PMID, bare, labelled or as PubMed's address."""
    match = _PMID.fullmatch(normalize("NFKC", text).strip())
    return int(match[1]) if match else None


def pmid_in_cell(text: str) -> int | None:
    """A PMID that a spreadsheet may have formatted as a number, so long as every digit is still there."""
    if found := pmid(text):
        return found
    text = one_line(text)
    if exponent := ROUNDED_NUMBER.fullmatch(text):
        return pmid(exponent[1] + exponent[2]) if len(exponent[2]) == int(exponent[3]) else None
    return pmid(re.sub(r"\D", "", text)) if GROUPED_DIGITS.fullmatch(text) else None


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
        number = float(normalize("NFKC", text).replace(",", "."))
    except ValueError:
        return None
    return number if math.isfinite(number) else None
