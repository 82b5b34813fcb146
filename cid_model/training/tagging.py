"""The tagger's stages: a warm-up on every corpus with gold mentions, then CDR alone."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np
import torch
from numpy.typing import NDArray
from tokenizers import Tokenizer
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from cid_model.bundle import writing
from cid_model.documents import CHEMICAL, DISEASE, Document
from cid_model.entities.tagger import (
    BEGIN,
    INSIDE,
    OUTSIDE,
    TYPES,
    TaggerInput,
    TaggerNetwork,
    prepare,
)
from cid_model.network import storage
from cid_model.network.encoder import padded
from cid_model.network.storage import MASK, SPECIAL_TOKENS
from cid_model.training.lexicon import corpus_lexicon
from cid_model.training.loop import Schedule, fit
from cid_model.training.workspace import SPLITS, Workspace

WARM_TAGGER = "tagger-warm"
HIDDEN_SHARE = 0.08  # Of word pieces, so that the tagger learns contexts and not only names.


@dataclass(slots=True)
class Tagged:
    article: TaggerInput
    targets: NDArray[np.float32]  # [length, types, 3]; all zero for a type that the corpus doesn't mark


def gold_examples(
    documents: Sequence[Document], tokenizer: Tokenizer, types: Collection[str]
) -> list[Tagged]:
    examples = []
    for document, article in zip(documents, prepare(documents, tokenizer), strict=True):
        starts, ends = article.offsets.T
        labels = np.full((len(starts), len(TYPES)), OUTSIDE)
        # Longer mentions come last, and so cover those nested in them.
        for mention in sorted(document.mentions, key=lambda m: m.end - m.start):
            covered = np.flatnonzero((starts < mention.end) & (ends > mention.start))
            if mention.type in TYPES and len(covered):
                labels[covered, TYPES.index(mention.type)] = [BEGIN] + [INSIDE] * (len(covered) - 1)
        marked = np.array([[kind in types] for kind in TYPES])
        examples.append(Tagged(article, np.eye(3, dtype=np.float32)[labels] * marked))
    return examples


def fit_tagger(
    name: str, network: TaggerNetwork, examples: list[Tagged], schedule: Schedule, device: str
) -> None:
    def loss(batch: list[Tagged]) -> Tensor:
        tokens = torch.from_numpy(padded([example.article.tokens for example in batch])).to(device)
        targets = pad_sequence([torch.from_numpy(example.targets) for example in batch], True).to(device)
        hidden = torch.rand(tokens.shape[:2], device=device) < HIDDEN_SHARE
        tokens[..., 0].masked_fill_(hidden & (tokens[..., 0] >= len(SPECIAL_TOKENS)), MASK)
        logits: Tensor = network(tokens)[:, : targets.shape[1]]
        return -(targets * logits.log_softmax(-1)).sum() / targets.sum() * 10

    fit(name, network, examples, [len(example.targets) for example in examples], loss, schedule, device)


def _network(work: Workspace) -> TaggerNetwork:
    encoder = work.encoder(work.config["tagger"]["layers"])
    network = TaggerNetwork(encoder.config)
    network.encoder = encoder
    return network


def warm_up_tagger(work: Workspace, name: str) -> None:
    corpora = work.corpora
    sources = (
        (corpora.cdr("train") * work.config["tagger"]["cdr_repeats"] + corpora.usable(corpora.biored), TYPES),
        (corpora.ncbi_disease, (DISEASE,)),
        (corpora.nlm_chem, (CHEMICAL,)),
    )
    examples = [e for documents, types in sources for e in gold_examples(documents, work.tokenizer, types)]
    work.seed()
    network = _network(work)
    fit_tagger(name, network, examples, work.schedule("tagger", "warm_up"), work.device)
    work.save(name, work.manifest("warm-up", network.encoder), network)


def train_tagger(work: Workspace, name: str, run: str) -> None:
    """The corpora draw their lines differently, and CTD's curators draw them as CDR does."""
    cdr = work.corpora.cdr(*SPLITS[run])
    work.seed(1)
    network = _network(work)
    network.load_state_dict(storage.read_weights(work.folder / WARM_TAGGER))
    fit_tagger(name, network, gold_examples(cdr, work.tokenizer, TYPES), work.schedule("tagger"), work.device)
    data = [*(f"CDR {split}" for split in SPLITS[run]), "BioRED", "NCBI Disease", "NLM-Chem"]
    with writing(work.folder / name, work.manifest("tagger", network.encoder, data=data)) as folder:
        storage.save(folder, network.state_dict(), work.vocabulary)
        corpus_lexicon(work.corpora, cdr).save(folder)
