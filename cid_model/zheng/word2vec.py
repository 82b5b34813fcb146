"""Word and part-of-speech vectors from unlabelled abstracts."""

from collections.abc import Sequence
from pathlib import Path
from sys import intern
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from tqdm import tqdm

from cid_model.entities.dictionary import DictionaryTagger
from cid_model.entities.lexicon import Lexicon
from cid_model.formats import read_documents
from cid_model.knowledge.mesh import Mesh
from cid_model.zheng.text import read_article

TAGGED_ONE_IN = 5  # The paper's parts of speech come from a fifth of the abstracts.


class Vectors(NamedTuple):
    names: NDArray[np.str_]
    table: NDArray[np.float32]


def pretrain(corpus: Path, mesh: Mesh, word_size: int, tag_size: int) -> tuple[Vectors, Vectors]:
    """An abstract without mentions gets them from MeSH's names, so that their IDs have vectors too."""
    dictionary = DictionaryTagger(mesh, Lexicon())
    words: list[list[str]] = []
    tags: list[list[str]] = []
    for index, document in enumerate(tqdm(read_documents(corpus), "word2vec's abstracts", disable=None)):
        tagged = index % TAGGED_ONE_IN == 0
        annotated = document if document.mentions else dictionary.tag(document)
        for sentence in read_article(annotated, mesh, tagged).sentences:
            words.append([intern(word.text) for word in sentence])
            if tagged:
                tags.append([intern(word.tag) for word in sentence])
    return _word2vec(words, word_size), _word2vec(tags, tag_size)


def _word2vec(sentences: Sequence[list[str]], size: int) -> Vectors:
    from gensim.models import Word2Vec

    # The original tool's defaults. One worker makes the result repeatable.
    model = Word2Vec(sentences, vector_size=size, alpha=0.05, workers=1)
    return Vectors(np.array(model.wv.index_to_key), model.wv.vectors)
