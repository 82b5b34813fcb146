"""Make the students' general encoder a biomedical one: new words, learnt by masked-language training."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import torch
from tokenizers import Tokenizer
from torch import nn

from cid_model.network.encoder import Encoder
from cid_model.relations.inputs import prepare
from cid_model.training.material import Material
from cid_model.training.reading import fit_reader, load_reader
from cid_model.training.teaching import students, taught
from cid_model.training.workspace import Workspace

ADAPTED = "relations-adapted"


def shredded_words(tokenizer: Tokenizer, texts: Sequence[str], count: int) -> dict[str, list[int]]:
    """The commonest words that have no piece of their own, with the pieces that spell them."""
    normalized = map(tokenizer.normalizer.normalize_str, texts)
    words = Counter(word for text in normalized for word, _ in tokenizer.pre_tokenizer.pre_tokenize_str(text))
    spelt = ((word, tokenizer.encode(word, add_special_tokens=False).ids) for word, _ in words.most_common())
    return dict([(word, pieces) for word, pieces in spelt if len(pieces) > 1 and word.isalpha()][:count])


def add_words(encoder: Encoder, spellings: Sequence[list[int]]) -> None:
    """A new word sets out as the sum of its pieces, scaled to about the length of the others."""
    old = encoder.words.weight.detach()
    new = (old[pieces].sum(0) / len(pieces) ** 0.75 for pieces in spellings)
    encoder.words.weight = nn.Parameter(torch.stack([*old, *new]))
    encoder.config = replace(encoder.config, vocabulary=len(encoder.words.weight))


def adapt(work: Workspace, name: str, material: Material) -> None:
    settings, network = work.config["adaptation"], load_reader(work, *students(work))
    words = shredded_words(work.tokenizer, work.corpora.texts, settings["new_words"])
    add_words(network.encoder, list(words.values()))
    adapted = replace(work, base=name)
    adapted.vocabulary = work.vocabulary + list(words)
    examples = (
        taught(work, material) + material.extra("dev") + material.cdr("train") * settings["cdr_repeats"]
    )
    respelt = prepare([example.document for example in examples], adapted.tokenizer, work.corpora.mesh)
    examples = [replace(e, article=article) for e, article in zip(examples, respelt, strict=True) if article]
    work.seed()
    fit_reader(adapted, name, "adaptation", network, examples)
    adapted.save(name, work.manifest("reader", network.encoder), network)
