"""Train the tagger: a full-depth teacher on gold mentions, then a shallow student on its reading."""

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
    Tagger,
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


def taught_examples(documents: Sequence[Document], teachers: Sequence[Tagger]) -> list[Tagged]:
    articles = prepare(documents, teachers[0].tokenizer)
    readings = zip(*(teacher.probabilities(articles) for teacher in teachers), strict=True)
    return [Tagged(article, np.mean(tables, 0)) for article, tables in zip(articles, readings, strict=True)]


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


def _network(work: Workspace, layers: Sequence[int] | None = None) -> TaggerNetwork:
    encoder = work.encoder(layers)
    network = TaggerNetwork(encoder.config)
    network.encoder = encoder
    return network


def train_tagger(work: Workspace, name: str, run: str) -> None:
    corpora, settings, device = work.corpora, work.config["tagger"], work.device
    cdr, biored = corpora.cdr(*SPLITS[run]), corpora.usable(corpora.biored)
    gold = gold_examples(cdr, work.tokenizer, TYPES)
    others = gold_examples(biored, work.tokenizer, TYPES)
    others += gold_examples(corpora.ncbi_disease, work.tokenizer, [DISEASE])
    others += gold_examples(corpora.nlm_chem, work.tokenizer, [CHEMICAL])
    teachers = []
    for number in range(settings["teachers"]):
        work.seed(number)
        network = _network(work)
        mixed = gold * settings["cdr_repeats"] + others
        fit_tagger("Tagger on all corpora", network, mixed, work.schedule("tagger", "mixed"), device)
        # The corpora draw their lines differently, and CTD's curators draw them as CDR does.
        fit_tagger("Tagger on CDR", network, gold, work.schedule("tagger", "cdr"), device)
        teachers.append(Tagger(network, work.vocabulary, device))

    modern = corpora.usable(corpora.chemdisgene)
    unlabelled = corpora.unlabelled + modern + biored + corpora.nlm_chem + [r.document for r in corpora.ade]
    examples = taught_examples(unlabelled, teachers) + gold * settings["cdr_repeats"]
    student = _network(work, settings["layers"])
    fit_tagger("Small tagger", student, examples, work.schedule("tagger", "student"), device)
    data = [
        *(f"CDR {split}" for split in SPLITS[run]),
        "BioRED",
        "NCBI Disease",
        "NLM-Chem",
        "unlabelled abstracts",
    ]
    with writing(work.folder / name, work.manifest("tagger", student.encoder, data=data)) as folder:
        storage.save(folder, student.state_dict(), work.vocabulary)
        corpus_lexicon(corpora, cdr).save(folder)
