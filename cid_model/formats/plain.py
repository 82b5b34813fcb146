"""What people paste: a title and an abstract, or a list of PMIDs."""

import re
from collections.abc import Iterator

from cid_model.formats import fields, limits
from cid_model.formats.drafts import Draft
from cid_model.formats.problems import Problem, Record, Refused, quoted

_LIST_MARKER = re.compile(r"^\s*(?:[0-9]{1,5}[.)]|[-*•])\s+")
_LIST_LABEL = re.compile(r"\b(?:pmids?|pubmed ids?)(?![a-z])\s?:?|\[(?:pmid|uid)\]|\bOR\b", re.IGNORECASE)
_TOKEN = re.compile(r"""[^\s,;|"'()\[\]\ufeff]+""")
_PMID_LINE = re.compile(r"^PMID: ?([0-9]{1,9})\b.*", re.MULTILINE)
_PARAGRAPH = re.compile(r"^(?:[^\S\n]*+\S.*+\n?)++", re.MULTILINE)
_SENTENCE_END = re.compile(r"""[.?!][)"'”]?(?:\s|$)""")
_MIN_WORDS = 8


def pasted(
    title: str, abstract: str, id: str = "", journal: str = "", year: int | None = None, doi: str = ""
) -> Iterator[Record | Problem]:
    """An article from a form's fields or an API call, under the same checks as one from a file."""
    id = str(fields.pmid(id) or id)
    title, abstract = fields.one_line(title), fields.one_line(abstract)
    return Draft(None, id, title, abstract, journal, year, fields.doi(doi)).finish()


def parse_pmids(text: str) -> tuple[list[int], list[Problem]]:
    """The PMIDs in order and once each, and a problem for everything else. Refuses a list past the limit."""
    pmids: dict[int, None] = {}
    problems = []
    for number, line in enumerate(text.splitlines(), 1):
        line = _LIST_LABEL.sub(" ", _LIST_MARKER.sub("", line)).strip(' \t"')
        # As a list, 12,345,678 would fetch three wrong articles.
        is_one_number = len(line) > 8 and fields.GROUPED_DIGITS.fullmatch(line)
        for token in [line] if is_one_number else (token[0] for token in _TOKEN.finditer(line)):
            if pmid := fields.pmid(token.removesuffix(".")):
                pmids[pmid] = None
            else:
                problems.append(Problem(number, "", f"{quoted(token)} is not a PMID."))
            if len(pmids) + len(problems) > limits.MAX_PMIDS:
                raise Refused(f"The list is over the limit of {limits.MAX_PMIDS:,} PMIDs. Split it.")
    return list(pmids), problems


def is_pmid_list(head: str) -> bool:
    pmids, problems = parse_pmids(head[:10_000])
    return len(pmids) >= max(1, len(problems))


def cited_pmids(text: str) -> list[int]:
    """The PMIDs of PubMed's "Abstract (text)" and "Summary (text)" files, whose titles aren't marked."""
    if not re.match(r"\s*1[.:] ", text) and len(_PMID_LINE.findall(text)) < 2:
        return []
    return list(dict.fromkeys(int(number) for number in re.findall(r"\bPMID:\s+([0-9]{1,9})\b", text)))


def is_prose(head: str) -> bool:
    """Whether text could be an article, rather than a table, a log or code."""
    sample = head[:5_000].strip()
    first, _, rest = sample.partition("\n")
    words = len(sample.split())
    letters = sum(character.isalpha() or character.isspace() for character in sample)
    is_table = "\t" in first or len(re.findall(r"\w[,;|]\"?[^\W\d]", first)) >= 2
    long_enough = words >= _MIN_WORDS if rest else words >= 4 * _MIN_WORDS
    return (
        long_enough and letters >= 0.7 * len(sample) and not is_table and bool(_SENTENCE_END.search(sample))
    )


def read_prose(text: str) -> Iterator[Record | Problem]:
    """One article, or several when every paragraph is a title line with its abstract on the next."""
    paragraphs = list(_PARAGRAPH.finditer(text))
    if not all(_is_title_and_abstract(paragraph[0]) for paragraph in paragraphs):
        yield from _article(1, text)
        return
    line, counted_to = 1, 0
    for paragraph in paragraphs:
        line, counted_to = line + text.count("\n", counted_to, paragraph.start()), paragraph.start()
        yield from _article(line, paragraph[0])


def _is_title_and_abstract(paragraph: str) -> bool:
    """The heading of an abstract's section is shorter than a title."""
    title, *rest = paragraph.strip().split("\n", 2)
    return len(rest) == 1 and len(title.split()) > 3 and len(title) < len(rest[0])


def _article(line: int, text: str) -> Iterator[Record | Problem]:
    pmid = _PMID_LINE.search(text)
    title, _, abstract = _PMID_LINE.sub("", text).strip().partition("\n")
    if not abstract:
        title, abstract = "", title
    title = fields.one_line(re.sub(r"(?i)^title\s*:", "", title))
    abstract = fields.one_line(re.sub(r"(?i)^abstract *[:\n]", "", abstract.strip()))
    draft = Draft(line, pmid[1] if pmid else "", title, abstract)
    named = f"the title {quoted(title)}" if title else "no title"
    draft.report("note", f"Read as an article in plain text, with {named}.")
    return draft.finish()
