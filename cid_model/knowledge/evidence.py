"""Curated relations in memory, and the view of them that one article may have."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from typing import NamedTuple

MARKER = "marker/mechanism"
THERAPEUTIC = "therapeutic"
INFERRED = "inferred"
RELATED = "related"  # Marker/mechanism evidence for a broader or narrower disease.
NULL = "null"


class EvidenceRow(NamedTuple):
    """One pair and evidence type, by today's MeSH IDs (bare, or `OMIM:…`)."""

    chemical: str
    disease: str
    type: str
    pmids: tuple[int, ...]


def other_papers(pmids: Collection[int], own: int | None) -> int:
    """Count the papers behind a row, leaving out the article that is being read."""
    return len(pmids) - (own in pmids)


class Knowledge:
    """Evidence rows indexed for scoring. Models read it only through `for_article`."""

    def __init__(self, rows: Iterable[EvidenceRow] = (), base: "Knowledge | None" = None) -> None:
        """`base` is shared, not copied, so a team's few rows can be laid over CTD cheaply."""
        self._links: dict[tuple[str, str], dict[str, tuple[int, ...]]] = dict(base._links) if base else {}
        self._totals: Counter[tuple[str, str]] = Counter(base._totals if base else ())
        self._cited: dict[int, tuple[tuple[str, str, str], ...]] = dict(base._cited) if base else {}
        copied: set[tuple[str, str]] = set()
        for chemical, disease, kind, pmids in rows:
            key = (chemical, kind)
            if key not in copied:
                copied.add(key)
                self._links[key] = dict(self._links.get(key, {}))
            known = self._links[key].get(disease, ())
            # An inferred row's papers are about genes, so it counts once whoever asks.
            new = tuple(set((0,) if kind == INFERRED else pmids).difference(known))
            self._links[key][disease] = known + new
            self._totals[chemical, kind] += len(new)
            self._totals[disease, kind] += len(new)
            if kind != INFERRED:
                link = ((chemical, disease, kind),)
                for pmid in new:
                    self._cited[pmid] = self._cited.get(pmid, ()) + link

    def __bool__(self) -> bool:
        return bool(self._links)

    def for_article(self, pmid: int | None) -> "ArticleEvidence":
        """Everything but the article's own curation, which would give the answer away."""
        return ArticleEvidence(self, pmid)


class ArticleEvidence:
    def __init__(self, knowledge: Knowledge, pmid: int | None) -> None:
        self._links = knowledge._links
        self._totals = knowledge._totals
        self._pmid = pmid
        self._own: defaultdict[tuple[str, str], int] = defaultdict(int)
        for chemical, disease, kind in knowledge._cited.get(pmid or 0, ()):
            self._own[chemical, kind] += 1
            self._own[disease, kind] += 1

    def papers(self, chemical: str, disease: str, kind: str) -> int:
        links = self._links.get((chemical, kind))
        return other_papers(links.get(disease, ()), self._pmid) if links else 0

    def papers_among(self, chemical: str, diseases: frozenset[str], kind: str) -> int:
        links = self._links.get((chemical, kind))
        if not links:
            return 0
        return sum(other_papers(links[disease], self._pmid) for disease in links.keys() & diseases)

    def total(self, concept: str, kind: str) -> int:
        """Citations of a chemical or disease, over all its pairs."""
        return self._totals[concept, kind] - self._own[concept, kind]
