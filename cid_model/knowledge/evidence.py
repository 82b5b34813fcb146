"""Curated relations in memory, and the view of them that one article may have."""

from collections import Counter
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
        """`base` is left as it is, and shares what `rows` don't touch: a team's rows lie cheaply over CTD."""
        self._links: dict[tuple[str, str], dict[str, tuple[int, ...]]] = dict(base._links) if base else {}
        self._totals: Counter[tuple[str, str]] = Counter(base._totals if base else ())
        self._cited: dict[int, tuple[tuple[str, str], ...]] = dict(base._cited) if base else {}
        self._literature: dict[str, frozenset[int]] = {}  # Filled as it is asked for.
        touched: dict[tuple[str, str], tuple[str, str]] = {}
        for chemical, disease, kind, pmids in rows:
            known = self._links.get((chemical, kind), {}).get(disease, ())
            # An inferred row's papers are about genes, so it counts once, whoever asks.
            new = tuple(set((0,) if kind == INFERRED else pmids).difference(known))
            papers = known + new
            for concept, partner in ((chemical, disease), (disease, chemical)):
                key = (concept, kind)
                if key not in touched:
                    touched[key] = key
                    self._links[key] = dict(self._links.get(key, {}))
                self._links[key][partner] = papers
                self._totals[key] += len(new)
            if kind != INFERRED:
                ends = (touched[chemical, kind], touched[disease, kind])
                for pmid in new:
                    self._cited[pmid] = self._cited.get(pmid, ()) + ends

    def __bool__(self) -> bool:
        return bool(self._links)

    def for_article(self, pmid: int | None) -> "ArticleEvidence":
        """Everything but the article's own curation, which would give the answer away."""
        return ArticleEvidence(self, pmid)


class ArticleEvidence:
    def __init__(self, knowledge: Knowledge, pmid: int | None) -> None:
        self._links = knowledge._links
        self._totals = knowledge._totals
        self._literature = knowledge._literature
        self._pmid = pmid
        self._own = knowledge._cited.get(pmid, ()) if pmid else ()
        self.size = other_papers(knowledge._cited, pmid)

    def papers(self, chemical: str, disease: str, kind: str) -> int:
        links = self._links.get((chemical, kind))
        return other_papers(links.get(disease, ()), self._pmid) if links else 0

    def papers_among(self, concept: str, partners: frozenset[str], kind: str) -> int:
        """Citations that link a chemical to any of some diseases, or a disease to any of some chemicals."""
        links = self._links.get((concept, kind))
        if not links or not partners:
            return 0
        # Either side can have thousands of members, so the smaller is the one to walk.
        shared = partners.intersection(links) if len(links) < len(partners) else links.keys() & partners
        return sum([other_papers(links[partner], self._pmid) for partner in shared]) if shared else 0

    def literature(self, concept: str) -> frozenset[int]:
        """The papers that are cited for a chemical or disease, as cause or as cure."""
        papers = self._literature.get(concept)
        if papers is None:
            links = (self._links.get((concept, kind), {}) for kind in (MARKER, THERAPEUTIC))
            papers = frozenset().union(*(pmids for partners in links for pmids in partners.values()))
            if papers:
                self._literature[concept] = papers
        return papers - {self._pmid} if self._pmid in papers else papers

    def papers_within(self, chemical: str, disease: str, kind: str, pmids: set[int]) -> int:
        links = self._links.get((chemical, kind))
        return other_papers(pmids.intersection(links.get(disease, ())), self._pmid) if links else 0

    def total(self, concept: str, kind: str) -> int:
        """Citations of a chemical or disease, over all its pairs."""
        return self._totals[concept, kind] - self._own.count((concept, kind))
