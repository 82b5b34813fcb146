"""The paper's preprocessing: its tokenizer, tags and lemmas, and a parse with the mentions concealed."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import accumulate
from typing import NamedTuple

from cid_model.documents import CHEMICAL, DISEASE, Document, Mention
from cid_model.knowledge.mesh import Mesh
from cid_model.linguistic import parser
from cid_model.linguistic.parser import Arc, Word
from cid_model.linguistic.tokens import Sentence, Token, tokenize
from cid_model.relations.candidates import Entity, entities

WORD = re.compile(r"[^\W_]+|\S")  # Letters and digits, or one punctuation mark.


class Place(NamedTuple):
    """Where a mention stands."""

    sentence: int
    first: int  # Its words are `words[first:last]`.
    last: int
    node: int  # Its token, and so its node in the parse.
    in_parentheses: bool
    mention: Mention


@dataclass(frozen=True)
class Article:
    document: Document
    chemicals: list[Entity]
    diseases: list[Entity]
    sentences: list[Sentence]
    places: dict[Mention, Place]
    words: dict[int, list[Word]] = field(default_factory=dict)  # Of the sentences that have a mention.
    arcs: dict[int, list[Arc]] = field(default_factory=dict)  # Of those with a chemical and a disease.

    def sentences_of(self, entity: Entity) -> list[int]:
        return [self.places[mention].sentence for mention in entity.mentions]


def read_articles(documents: Sequence[Document], mesh: Mesh) -> list[Article]:
    articles = []
    tagged: list[tuple[Article, int, list[str]]] = []
    parsed: list[tuple[Article, int, list[str]]] = []
    for document in documents:
        article = Article(document, *entities(document, mesh), tokenize(document, WORD), {})
        articles.append(article)
        for index, sentence in enumerate(article.sentences):
            if kinds := {mention.type for token in sentence.tokens for mention in token.mentions}:
                tagged.append((article, index, _place_mentions(article, index)))
            if kinds == {CHEMICAL, DISEASE}:
                parsed.append((article, index, [token.concealed for token in sentence.tokens]))
    for (article, index, _), words in zip(tagged, parser.words(row[2] for row in tagged), strict=True):
        article.words[index] = words
    for (article, index, _), arcs in zip(parsed, parser.arcs(row[2] for row in parsed), strict=True):
        article.arcs[index] = arcs
    return articles


def _place_mentions(article: Article, index: int) -> list[str]:
    """The sentence's words, with its mentions spelt out; and note where those stand."""
    tokens = article.sentences[index].tokens
    pieces = [WORD.findall(token.text) or ["_"] for token in tokens]
    bounds = [0, *accumulate(map(len, pieces))]
    enclosed = _in_parentheses(tokens)
    for node, token in enumerate(tokens):
        for mention in token.mentions:
            article.places[mention] = Place(
                index, bounds[node], bounds[node + 1], node, enclosed[node], mention
            )
    return [word for words in pieces for word in words]


def _in_parentheses(tokens: Sequence[Token]) -> list[bool]:
    depths = accumulate(tokens, lambda depth, t: max(depth + (t.text == "(") - (t.text == ")"), 0), initial=0)
    return [depth > 0 for depth in depths]
