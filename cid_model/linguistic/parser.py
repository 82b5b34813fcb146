"""Parts of speech, lemmas and dependencies from spaCy, which only the papers' systems need."""

import sys
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from cid_model.bundle import BundleError

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Doc

MODEL = "en_core_web_sm"
MODEL_FOLDER = Path(sys.prefix) / "share" / "spacy" / MODEL  # Where `make papers` puts it.


class Word(NamedTuple):
    text: str
    tag: str
    lemma: str


class Arc(NamedTuple):
    head: int  # The root is its own head.
    relation: str


@cache
def load_parser() -> "Language":
    try:
        import spacy

        return spacy.load(max(MODEL_FOLDER.glob(f"{MODEL}-*"), default=MODEL), exclude=["ner", "senter"])
    except (ImportError, OSError) as error:
        raise BundleError(f"The papers' systems need spaCy and its {MODEL}. Run `make papers`.") from error


def tags(sentences: Iterable[Sequence[str]]) -> Iterator[list[str]]:
    for sentence in _read(sentences, without=["parser", "attribute_ruler", "lemmatizer"]):
        yield [token.tag_ for token in sentence]


def words(sentences: Iterable[Sequence[str]]) -> Iterator[list[Word]]:
    for sentence in _read(sentences, without=["parser"]):
        yield [Word(token.text.lower(), token.tag_, token.lemma_.lower()) for token in sentence]


def arcs(sentences: Iterable[Sequence[str]]) -> Iterator[list[Arc]]:
    for sentence in _read(sentences, without=["tagger", "attribute_ruler", "lemmatizer"]):
        yield [Arc(token.head.i, token.dep_) for token in sentence]


def _read(sentences: Iterable[Sequence[str]], without: list[str]) -> Iterator["Doc"]:
    parser = load_parser()
    from spacy.tokens import Doc

    # Given boundaries keep the parser from cutting a sentence into several trees.
    docs = (
        Doc(parser.vocab, list(sentence), sent_starts=[index == 0 for index in range(len(sentence))])
        for sentence in sentences
    )
    return iter(parser.pipe(docs, disable=without, batch_size=64))
