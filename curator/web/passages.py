"""An article's text and mentions, as the review page shows them."""

import re
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import Any

from django.utils.safestring import SafeString, mark_safe

from cid_model.documents import CHEMICAL, DISEASE, Mention
from cid_model.knowledge.mesh import Mesh
from cid_model.predictions import EvidenceSentence
from curator.corpus.models import Article
from curator.extraction.models import Candidate
from curator.web.highlights import Mark, highlight
from curator.web.templatetags.ui import ctd_chemical_url, ctd_disease_url, vocabulary_url

SECTION_LABEL = re.compile(r"(?<=[.?!)] )[A-Z][A-Z ,&/-]{2,50}:(?= )")


class Passages:
    def __init__(self, article: Article, candidates: Iterable[Candidate], mesh: Mesh) -> None:
        self.text, self.title_end = article.text, len(article.title)
        self.mentions = {i: m for i, m in enumerate(article.mentions) if m.type in (CHEMICAL, DISEASE)}
        self.marks = [Mark(m.start, m.end, m.type, index) for index, m in self.mentions.items()]
        self.cuts: set[int] = set()
        self.concepts: dict[str, tuple[str, str]] = {}  # The ID as given, to today's ID and the name.
        for pair in candidates:
            self.concepts[pair.chemical_id] = pair.chemical_mesh, pair.chemical_name
            self.concepts[pair.disease_id] = pair.disease_mesh, pair.disease_name
            for start, end, _ in pair.prediction.sentences if pair.prediction else ():
                self.cuts.update((start, end))
        self.marks_of: dict[tuple[str, str], list[Mark]] = {}
        for mention in self.mentions.values():
            for given in mention.ids:
                if given not in self.concepts:
                    current = mesh.current(given, [mention.text])
                    self.concepts[given] = current, mesh.name(current) or mention.text
                mark = Mark(mention.start, mention.end, mention.type)
                self.marks_of.setdefault((mention.type, self.concepts[given][0]), []).append(mark)

    def title(self) -> SafeString:
        return self._sentences(0, self.title_end)

    def abstract(self) -> SafeString:
        return self._sentences(self.title_end + 1, len(self.text))

    def quotes(self, pair: Candidate, evidence: Sequence[EvidenceSentence]) -> list[SafeString]:
        """The heaviest evidence that names both ends of the pair, else the heaviest for each end."""
        chemical = self.marks_of.get((CHEMICAL, pair.chemical_mesh), [])
        disease = self.marks_of.get((DISEASE, pair.disease_mesh), [])
        with_chemical, with_disease = (
            [
                sentence
                for sentence in evidence
                if any(sentence.start <= m.start < sentence.end for m in marks)
            ]
            for marks in (chemical, disease)
        )
        with_both = [sentence for sentence in with_chemical if sentence in with_disease]
        chosen = with_both[:1] or sorted(with_chemical[:1] + with_disease[:1]) or evidence[:1]
        return [highlight(self.text, chemical + disease, start, end) for start, end, _ in chosen]

    def for_scripts(self) -> dict[int, dict[str, Any]]:
        return {index: self._describe(mention) for index, mention in self.mentions.items()}

    def _describe(self, mention: Mention) -> dict[str, Any]:
        ctd_url = ctd_chemical_url if mention.type == CHEMICAL else ctd_disease_url
        concepts = [
            {"id": current, "name": name, "vocabulary": vocabulary_url(current), "ctd": ctd_url(current)}
            for current, name in map(self.concepts.__getitem__, mention.ids)
        ]
        return {
            "text": mention.text,
            "type": mention.type,
            "origin": mention.origin,
            "parts": mention.parts,
            "concepts": concepts,
        }

    def _sentences(self, start: int, end: int) -> SafeString:
        """Spans that are cut wherever evidence is. They add no character, so selections stay exact."""
        labels = {match.start(): match.end() for match in SECTION_LABEL.finditer(self.text, start, end)}
        cuts = {start, end} | {cut for cut in (*self.cuts, *labels, *labels.values()) if start < cut < end}
        spans = []
        for left, right in pairwise(sorted(cuts)):
            label = ' class="label"' if left in labels else ""
            spans.append(
                f'<span data-start="{left}"{label}>{highlight(self.text, self.marks, left, right)}</span>'
            )
        return mark_safe("".join(spans))
