"""Search PubMed, and fetch from PubTator 3 with E-utilities for what it lacks."""

import io
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from http import HTTPStatus
from typing import Any, NamedTuple

import requests

from cid_model.documents import Document
from cid_model.formats import Problem, Record, Refused, bioc_reader, fields, pubmed_xml, xml_records
from cid_model.formats.problems import quoted
from cid_model.ncbi.service import NcbiError, Service

PUBTATOR_URL = "https://www.ncbi.nlm.nih.gov/research/pubtator3-api"
EUTILS_URL = "https://eutils.ncbi.nlm.nih.gov/entrez/eutils"
SEARCH_LIMIT = 9_999  # E-utilities reaches no further into a search's hits.
BATCH = 100

_TOOL = "cid-curator"
_GIVE_UP_AFTER = 2  # Failed batches in a row, after which a fetch stops waiting for that service.


class Unreachable(Problem):
    """An article didn't arrive because a service failed, so asking again may bring it."""


class _Article(NamedTuple):
    document: Document
    problems: list[Problem]


@dataclass
class _Reply:
    """What one service gave for one batch."""

    articles: dict[int, _Article] = field(default_factory=dict)
    unreadable: dict[str, str] = field(default_factory=dict)  # The cause, by the article's ID.
    failure: str = ""


class Ncbi:
    def __init__(
        self,
        pubtator_url: str = PUBTATOR_URL,
        eutils_url: str = EUTILS_URL,
        email: str = "",
        api_key: str = "",
        retry_seconds: float = 1.0,
    ) -> None:
        """`retry_seconds` is the wait before the first retry, which then doubles."""
        self._pubtator = Service("PubTator 3", pubtator_url, 3, retry_seconds)
        self._eutils = Service("PubMed", eutils_url, 10 if api_key else 3, retry_seconds)
        given = {"db": "pubmed", "tool": _TOOL, "email": email, "api_key": api_key}
        self._identity = {key: value for key, value in given.items() if value}

    def count(self, query: str) -> int:
        return self._search(query, 0)[0]

    def search(self, query: str) -> list[int]:
        """Every hit. A search with more than can be reached is refused rather than cut short."""
        count, pmids = self._search(query, SEARCH_LIMIT)
        if count > SEARCH_LIMIT:
            raise NcbiError(
                f"The search finds {count:,} articles, and PubMed hands out only {SEARCH_LIMIT:,}. "
                "Split it, by year for example: AND 2020:2022[dp]."
            )
        if len(pmids) < count:
            raise NcbiError(f"PubMed listed only {len(pmids):,} of {count:,} hits. Try again later.")
        return pmids

    def fetch(self, pmids: Iterable[int]) -> Iterator[Record | Problem]:
        """For each PMID, in order and once: its article, or one error that says why it didn't arrive."""
        wanted = list(dict.fromkeys(pmids))
        pubtator, pubmed = _Source(self._export), _Source(self._efetch)
        for start in range(0, len(wanted), BATCH):
            batch = wanted[start : start + BATCH]
            first = pubtator.ask(batch)
            has_abstract = {pmid for pmid, article in first.articles.items() if article.document.abstract}
            second = pubmed.ask([pmid for pmid in batch if pmid not in has_abstract])
            if first.failure and second.articles:
                message = (
                    f"{len(second.articles)} of a batch came from PubMed, without mentions: {first.failure}"
                )
                yield Problem(None, "", message, "note")
            for pmid in batch:
                found = [reply.articles[pmid] for reply in (first, second) if pmid in reply.articles]
                if found:
                    article = max(found, key=lambda article: bool(article.document.abstract))
                    yield from article.problems
                    yield Record(None, article.document)
                elif second.failure and str(pmid) not in second.unreadable:
                    yield Unreachable(None, str(pmid), f"The article didn't arrive. {second.failure}")
                else:
                    cause = second.unreadable.get(str(pmid), "PubMed has no such PMID.")
                    yield Problem(None, str(pmid), f"The article didn't arrive. {cause}")

    def _export(self, pmids: list[int]) -> Iterator[Record | Problem]:
        reply = self._pubtator.request("/publications/export/biocjson", query={"pmids": _joined(pmids)})
        if reply.status_code == HTTPStatus.BAD_REQUEST:  # It knows none of them.
            return iter(())
        return bioc_reader.read_json(io.StringIO(reply.content.decode("utf-8", "replace")))

    def _efetch(self, pmids: list[int]) -> Iterator[Record | Problem]:
        text = self._ask_eutils("/efetch.fcgi", id=_joined(pmids), retmode="xml").content.decode(
            "utf-8", "replace"
        )
        if xml_records.root_name(text) != "PubmedArticleSet":
            raise NcbiError("PubMed answered with an error instead of articles. Try again later.")
        return pubmed_xml.read(io.StringIO(text))

    def _search(self, query: str, most: int) -> tuple[int, list[int]]:
        if not (query := fields.one_line(query)):
            raise NcbiError("The search is empty.")
        reply = self._ask_eutils("/esearch.fcgi", term=query, retmax=str(most), retmode="json")
        try:
            result: dict[str, Any] = reply.json(strict=False)["esearchresult"]  # Errors hold raw line breaks.
            if "ERROR" in result:
                raise NcbiError(
                    f"PubMed can't run this search: {fields.one_line(str(result['ERROR']))[:300]}"
                )
            # PubMed drops a field that it doesn't know, and would count a wider search.
            count, errors = int(result["count"]), result.get("errorlist", {})
            if count and (unknown := [*errors.get("fieldsnotfound", ())]):
                raise NcbiError(f"PubMed has no search field {quoted(str(unknown[0]))}.")
            return count, [int(pmid) for pmid in result.get("idlist", ())]
        except (ValueError, LookupError, TypeError, AttributeError) as error:
            raise NcbiError("PubMed's answer to the search can't be read. Try again later.") from error

    def _ask_eutils(self, path: str, **form: str) -> requests.Response:
        """Always by POST, which takes any length and keeps the API key out of URLs and logs."""
        reply = self._eutils.request(path, form=self._identity | form)
        if reply.status_code == HTTPStatus.BAD_REQUEST:
            is_key = "api key" in reply.text.lower()
            raise NcbiError("PubMed rejects the API key." if is_key else "PubMed rejects the request (400).")
        return reply


class _Source:
    """One service for the length of one fetch."""

    def __init__(self, request: Callable[[list[int]], Iterator[Record | Problem]]) -> None:
        self._request = request
        self._failures: list[str] = []

    def ask(self, pmids: list[int]) -> _Reply:
        reply = _Reply()
        if len(self._failures) >= _GIVE_UP_AFTER:
            reply.failure = self._failures[-1]
        elif pmids:
            try:
                _collect(self._request(pmids), reply)
            except Refused as error:
                reply.failure = str(error)
            self._failures = [*self._failures, reply.failure] if reply.failure else []
        return reply


def _collect(items: Iterator[Record | Problem], reply: _Reply) -> None:
    problems: list[Problem] = []
    for item in items:
        if isinstance(item, Record):
            reply.articles[item.document.pmid or 0] = _Article(item.document, problems)
            problems = []
        elif item.level != "error":
            problems.append(replace(item, line=None))
        elif item.document_id:
            reply.unreadable[item.document_id] = item.message
        else:
            reply.failure = "The reply was damaged or cut short. Try again later."


def _joined(pmids: list[int]) -> str:
    return ",".join(map(str, pmids))
