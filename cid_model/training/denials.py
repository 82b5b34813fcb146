"""Teach the reader that "did not cause" is no relation. The corpora seldom deny a likely pair."""

import random
import re
from collections import defaultdict
from collections.abc import Sequence
from copy import deepcopy
from dataclasses import replace

import numpy as np
from scipy.special import expit
from torch import Tensor
from torch.nn import functional

from cid_model.documents import Document, Mention
from cid_model.relations.network import RelationNetwork
from cid_model.training.examples import Example, annotated, relabelled, stacked
from cid_model.training.material import Material
from cid_model.training.phrases import DENIALS, OTHERS, is_denied
from cid_model.training.reading import fit_checked, pairs_a_batch, read_opinions
from cid_model.training.workspace import Workspace

CHOICE = re.compile(r"\(([^()]*)\)")
NAME = re.compile(r"\{(\w+)\}")
EDITED_SHARE = 0.7  # Of articles get a denial; as many, drawn apart, get another sentence.


def with_sentence(
    document: Document, at: int, phrase: str, names: dict[str, Mention], rng: random.Random
) -> Document:
    """`at` is the end of a sentence of the abstract."""
    while CHOICE.search(phrase):
        phrase = CHOICE.sub(lambda match: rng.choice(match[1].split("|")), phrase)
    sentence, added = " ", []
    for index, part in enumerate(NAME.split(phrase)):
        if index % 2:
            name, start = names[part], at + len(sentence)
            added.append(replace(name, start=start, end=start + len(name.text)))
        sentence += names[part].text if index % 2 else part
    # In lower case, the sentence would not be split from the one before.
    sentence = " " + sentence[1].upper()[0] + sentence[2:]
    moved = (
        m if m.start < at else replace(m, start=m.start + len(sentence), end=m.end + len(sentence))
        for m in document.mentions
    )
    text = document.text[:at] + sentence + document.text[at:]
    return replace(document, abstract=text[len(document.title) + 1 :], mentions=(*moved, *added))


def denied_diseases(example: Example) -> set[str]:
    """Those that are denied at every mention, unless people listed a relation for them."""
    text, diseases = example.document.text, example.article.diseases
    listed = (example.targets == 1).reshape(-1, len(diseases), 2).any((0, 2))
    return {
        disease.id
        for disease, related in zip(diseases, np.ravel(listed), strict=True)
        if not related and all(is_denied(text, mention) for mention in disease.mentions)
    }


class Editor:
    """Adds sentences on concepts that are known to go with the article's own, so only the words can tell."""

    def __init__(self, labelled: Sequence[Example], rng: random.Random) -> None:
        self.rng = rng
        self.partners: defaultdict[str, list[Mention]] = defaultdict(list)
        causes = (pair for example in labelled for pair in example.causes)
        for chemical, disease in causes:
            for own, other in ((chemical, disease), (disease, chemical)):
                self.partners[own.current].append(other.mentions[0])
                self.partners[own.mentions[0].type].append(other.mentions[0])

    def edit(self, example: Example) -> tuple[Document, set[str]]:
        """The longer article, and the concepts that it mentions only to deny."""
        document, article, denied = example.document, example.article, denied_diseases(example)
        ends = [end for _, end in article.sentences[1:]]
        # The later place first, so that the other doesn't move.
        places = sorted(self.rng.choices(ends, k=2), reverse=True) if ends else []
        for at, phrases in zip(places, self.rng.sample([DENIALS, OTHERS], 2), strict=False):
            phrase, names = self.rng.choice(phrases), self._names(example)
            new = {i for key in NAME.findall(phrase) if key.startswith("new") for i in names[key].ids}
            known = {i for mention in document.mentions for i in mention.ids}
            fits = new.isdisjoint(known) and denied.isdisjoint(names["disease"].ids)
            if fits and self.rng.random() < EDITED_SHARE:
                document = with_sentence(document, at, phrase, names, self.rng)
                denied |= new if phrases is DENIALS else set()
        return document, denied

    def _names(self, example: Example) -> dict[str, Mention]:
        names = {}
        for own, other, group in (
            ("chemical", "new_disease", example.article.chemicals),
            ("disease", "new_chemical", example.article.diseases),
        ):
            (entity,) = self.rng.choices(group, [len(entity.mentions) ** 2 for entity in group])
            names[own] = self.rng.choice(entity.mentions)
            key = self.rng.choice([entity.current, names[own].type])
            names[other] = self.rng.choice(self.partners[key] or self.partners[names[own].type])
        return names


def learn_denials(work: Workspace, name: str, material: Material, network: RelationNetwork, run: str) -> None:
    """Denied pairs fall to 0. Every other pair is held at its present score, so that calibration stays."""
    settings, rng = work.config["denials"], random.Random(work.config["seed"])
    editor = Editor(material.cdr("train") + material.rough, rng)
    labelled = material.labelled(run) + material.rough
    hosts = labelled + material.unlabelled[: len(material.rough)]
    chosen = rng.sample(hosts, min(len(hosts), settings["articles"]))
    chosen += list(filter(denied_diseases, labelled + material.unlabelled)) * settings["real_repeats"]
    documents, denied = zip(*map(editor.edit, chosen), strict=True)
    examples = material.examples(documents, annotated)
    targets = expit(read_opinions(deepcopy(network), examples, work.device)[..., 0])
    lowered = [
        chemical.id in concepts or disease.id in concepts
        for example, concepts in zip(examples, denied, strict=True)
        for chemical, disease in example.article.pairs
    ]
    targets[np.array(lowered), :2] = 0
    examples = relabelled(examples, targets)
    divisor = pairs_a_batch(work.schedule("denials"), examples)

    def loss(chosen: list[Example]) -> Tensor:
        network.eval()  # The targets were read without dropout.
        batch, counts, goal = stacked(chosen, work.device)
        logits = network.opinions(network.read(batch), batch, counts)[0][..., 0]
        return functional.binary_cross_entropy_with_logits(logits, goal, reduction="sum") / divisor

    work.seed()
    fit_checked(work, name, "denials", network, examples, loss)
