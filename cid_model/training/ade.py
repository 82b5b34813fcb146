"""The ADE corpus, which comes as loose sentences, put back together as case reports."""

import gzip
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from cid_model.documents import CHEMICAL, DISEASE, Document, Relation

Span = tuple[int, int]
TITLE_OFFSET = 20  # The corpus counts from the PMID, which comes just before the title.


@dataclass(frozen=True)
class AdeReport:
    document: Document
    effects: list[tuple[Span, Span]]  # A drug and its adverse effect. The corpus has no MeSH IDs.

    def with_relations(self, annotated: Document) -> Document:
        """Name each drug and effect by the linked mentions that overlap it."""

        def concepts(span: Span, kind: str) -> set[str]:
            overlapping = (m for m in annotated.mentions if m.start < span[1] and span[0] < m.end)
            return {concept for mention in overlapping if mention.type == kind for concept in mention.ids}

        pairs = {
            (chemical, disease)
            for drug, effect in self.effects
            for chemical in concepts(drug, CHEMICAL)
            for disease in concepts(effect, DISEASE)
        }
        return replace(annotated, relations=tuple(Relation(*pair) for pair in sorted(pairs)))


def read_ade(positive: Path, negative: Path) -> Iterator[AdeReport]:
    offsets: defaultdict[str, dict[str, int]] = defaultdict(dict)
    effects, others = defaultdict(list), defaultdict(list)
    with gzip.open(positive, "rt") as lines:
        for line in lines:
            pmid, sentence, effect, start, _, drug, *_ = line.split("|")
            offsets[pmid].setdefault(sentence, int(start) - sentence.find(effect))
            effects[pmid].append((sentence, drug, effect))
    with gzip.open(negative, "rt") as lines:
        for line in lines:
            pmid, _, sentence = line.strip().partition(" NEG ")
            others[pmid].append(sentence)
    for pmid in sorted(offsets.keys() | others.keys()):
        title, *rest = _ordered(offsets[pmid], others[pmid])
        document = Document(pmid, title, " ".join(rest))
        places = [(document.text.find(sentence), sentence, words) for sentence, *words in effects[pmid]]
        yield AdeReport(
            document, [(_span(at, s, drug), _span(at, s, effect)) for at, s, (drug, effect) in places]
        )


def _span(offset: int, sentence: str, words: str) -> Span:
    start = offset + sentence.find(words)
    return start, start + len(words)


def _ordered(offsets: dict[str, int], others: list[str]) -> list[str]:
    """Only sentences with a relation have offsets; the others go into the gaps that they fit."""
    ordered, position, waiting = [], TITLE_OFFSET, list(dict.fromkeys(others))
    for sentence, offset in sorted(offsets.items(), key=lambda item: item[1]):
        for other in list(waiting):
            if position + len(other) <= offset + TITLE_OFFSET:
                ordered.append(other)
                waiting.remove(other)
                position += len(other) + 1
        ordered.append(sentence)
        position = offset + len(sentence)
    return ordered + waiting
