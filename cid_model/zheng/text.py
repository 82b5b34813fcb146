"""The paper's text processing: numbers and mentions substituted, and a part of speech for each word."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import repeat
from typing import NamedTuple

from cid_model.documents import CHEMICAL, DISEASE, Document
from cid_model.knowledge.mesh import Mesh
from cid_model.linguistic import parser
from cid_model.linguistic.tokens import Token, tokenize
from cid_model.relations.candidates import Entity, entities

NUMBER = re.compile(r"\d+(?:[.,]\d+)*")
WORD = re.compile(rf"{NUMBER.pattern}(?![^\W_])|[^\W_]+|\S")
PREFIXES = {CHEMICAL: "ch_", DISEASE: "ds_"}
NOUN = "NN"
MAX_READING = 50_000_000  # Pairs times characters: the network reads the article again for each pair.

Concept = tuple[str, str]  # Its type, and its ID as given.


class Word(NamedTuple):
    text: str
    tag: str
    concept: Concept | None = None


@dataclass(frozen=True)
class Article:
    document: Document
    chemicals: list[Entity]
    diseases: list[Entity]
    spans: list[tuple[int, int]]
    sentences: list[list[Word]]  # The first is the title.
    places: dict[Concept, list[int]]  # The sentences that mention each concept.

    @property
    def pairs(self) -> list[tuple[Entity, Entity]]:
        return [(chemical, disease) for chemical in self.chemicals for disease in self.diseases]


def read_article(document: Document, mesh: Mesh, tagged: bool) -> Article:
    chemicals, diseases = entities(document, mesh)
    if (pairs := len(chemicals) * len(diseases)) * len(document.text) > MAX_READING:
        raise ValueError(
            f"Article {document.id} has {pairs:,} pairs and {len(document.text):,} characters. "
            f"Zheng's network takes a product of up to {MAX_READING:,}; use the default model."
        )
    current = {entity.id: entity.current for entity in chemicals + diseases}
    tokenized = tokenize(document, WORD)
    concealed = [[token.concealed for token in sentence.tokens] for sentence in tokenized]
    tags = parser.tags(concealed) if tagged else repeat(repeat(NOUN))
    sentences = [
        [
            word
            for token, tag in zip(sentence.tokens, row, strict=False)
            for word in _words(token, tag, current)
        ]
        for sentence, row in zip(tokenized, tags, strict=False)
    ]
    places: dict[Concept, list[int]] = {}
    for index, sentence in enumerate(sentences):
        for concept in {word.concept for word in sentence if word.concept}:
            places.setdefault(concept, []).append(index)
    spans = [(sentence.start, sentence.end) for sentence in tokenized]
    return Article(document, chemicals, diseases, spans, sentences, places)


def _words(token: Token, tag: str, current: dict[str, str]) -> Iterator[Word]:
    """A composite mention becomes one word for each of its IDs."""
    if not token.mentions:
        yield Word("<number>" if NUMBER.fullmatch(token.text) else token.text.lower(), tag)
        return
    concepts = sorted({(mention.type, id) for mention in token.mentions for id in mention.ids})
    for kind, id in concepts:
        yield Word(PREFIXES[kind] + current[id].lower(), NOUN, (kind, id))
    if not concepts:
        yield Word(PREFIXES[token.mentions[0].type], NOUN)


def marked(sentence: Sequence[Word], candidates: Sequence[Concept]) -> Iterator[Word]:
    """The sentence with a start and an end marker around each mention of the candidates."""
    for word in sentence:
        if word.concept and word.concept in candidates:
            prefix = PREFIXES[word.concept[0]]
            yield from (Word(prefix + "start", NOUN), word, Word(prefix + "end", NOUN))
        else:
            yield word
