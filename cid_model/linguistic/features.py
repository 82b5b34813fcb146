"""The paper's lexical and dependency features, under its own names. All are binary."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from cid_model.linguistic.instances import Instance
from cid_model.linguistic.parser import Arc, Word
from cid_model.linguistic.settings import Settings
from cid_model.linguistic.text import Article
from cid_model.relations.candidates import Entity

HEADING = re.compile(r"\b[A-Z]{3,}:")  # As in "METHODS:", which opens a text block.


def features(article: Article, instance: Instance, settings: Settings) -> list[str]:
    if instance.sentence_distance:
        found = [*_mentions(article, instance, settings), *_discourse(article, instance)]
        found += _chemical_frequency(article, instance) if settings.follow == "program" else []
    else:
        found = (
            [*_mentions(article, instance, settings), *_context(article, instance)]
            if settings.lexical
            else []
        )
        found += _dependencies(article, instance) if settings.dependency else []
    return list(dict.fromkeys(found))


def _mentions(article: Article, instance: Instance, settings: Settings) -> Iterator[str]:
    sides = ("C", instance.chemical, instance.chemical_place), ("D", instance.disease, instance.disease_place)
    for side, entity, place in sides:
        if not instance.sentence_distance:
            yield f"{side}MTXT={place.mention.text.lower() if settings.follow == 'paper' else entity.current}"
        for word in article.words[place.sentence][place.first : place.last]:
            yield from (f"{side}BOW={word.text}", f"{side}POS={word.tag}")


def _context(article: Article, instance: Instance) -> Iterator[str]:
    first, second = instance.in_order
    words = article.words[first.sentence]
    between = words[first.last : second.first]

    match [word for word in between if word.tag.startswith("VB")]:
        case []:
            yield "WVNULL"
        case [verb]:
            yield from ("WVFL", *_named(verb, "WVTFL", "WVLFL"))
        case [opening, *others, closing]:
            yield from (*_named(opening, "WVF", "WVFLM"), *_named(closing, "WVL", "WVLLM"))
            yield from (feature for verb in others for feature in _named(verb, "WVO", "WVOLM"))

    match between:
        case []:
            yield "WBNULL"
        case [word]:
            yield from ("WBFL", *_named(word, "WBTFL", "WBLFL", "WBTPOS"))
        case [opening, *_, closing]:
            yield from _named(opening, "WBF", "WBFLM", "WBFPOS")
            yield from _named(closing, "WBL", "WBLLM", "WBLPOS")

    for names, outside in (("BM1F BM1L", words[: first.first][::-1]), ("AM2F AM2L", words[second.last :])):
        for name, word in zip(names.split(), outside, strict=False):
            yield from _named(word, name, name + "L")
    if first.sentence == 0:
        yield "WINT"


def _named(word: Word, *names: str) -> list[str]:
    """The word, its lemma and its tag, as far as they are given names."""
    return [f"{name}={value}" for name, value in zip(names, (word.text, word.lemma, word.tag), strict=False)]


def _dependencies(article: Article, instance: Instance) -> Iterator[str]:
    index = instance.chemical_place.sentence
    arcs, nodes = article.arcs[index], _nodes(article, index)
    chemical, disease = (
        _to_root(arcs, place.node) for place in (instance.chemical_place, instance.disease_place)
    )
    for side, climb in (("C", chemical), ("D", disease)):
        yield f"DPR2{side}=" + _steps(arcs, climb[::-1], tagged=True)
        if len(climb) == 2:
            yield f"WR{side}D"

    top = next((node for node in chemical if node in disease), None)
    if top is None:
        return
    path = chemical[: chemical.index(top)] + disease[disease.index(top) :: -1]
    inner = [nodes[node] for node in path[1:-1]]
    yield "DPC2D=" + _steps(arcs, path, tagged=False)
    yield "DPC2DR=" + _steps(arcs, path, tagged=True)
    yield "DPNS=" + " ".join(word.text for word in inner)
    yield "VBLS=" + " ".join(word.lemma for word in inner if word.tag.startswith("VB"))
    if len(path) == 2:
        yield "WCDD"


def _nodes(article: Article, index: int) -> list[Word]:
    """One word for each node of the parse, in which a mention is a single noun."""
    nodes, position = [], 0
    for token in article.sentences[index].tokens:
        if token.mentions:
            nodes.append(Word(token.concealed, "NN", token.concealed))
            position = article.places[token.mentions[0]].last
        else:
            nodes.append(article.words[index][position])
            position += 1
    return nodes


def _to_root(arcs: Sequence[Arc], node: int) -> list[int]:
    climb = [node]
    while arcs[climb[-1]].head != climb[-1]:
        climb.append(arcs[climb[-1]].head)
    return climb


def _steps(arcs: Sequence[Arc], path: Sequence[int], tagged: bool) -> str:
    steps = (("↑", a) if arcs[a].head == b else ("↓", b) for a, b in pairwise(path))
    return "".join(arrow + arcs[child].relation * tagged for arrow, child in steps)


def _discourse(article: Article, instance: Instance) -> Iterator[str]:
    yield f"SDIST={instance.disease_place.sentence - instance.chemical_place.sentence}"
    yield f"CFRQ={len(instance.chemical.mentions)}"
    yield f"DFRQ={len(instance.disease.mentions)}"
    if len(article.chemicals) == 1:
        yield "WCO"
    if len(article.diseases) == 1:
        yield "WDO"
    first, second = instance.in_order
    if not HEADING.search(article.document.text, first.mention.end, second.mention.start):
        yield "SMBLOCK"


def _chemical_frequency(article: Article, instance: Instance) -> Iterator[str]:
    """What the authors' program adds to CFRQ. These names are ours."""

    def earlier(chemical: Entity) -> int:
        return sum(mention.end < instance.disease_place.mention.start for mention in chemical.mentions)

    yield f"CFRQB={earlier(instance.chemical)}"
    if earlier(instance.chemical) == max(map(earlier, article.chemicals)):
        yield "CMOSTB"
    if len(instance.chemical.mentions) == max(len(chemical.mentions) for chemical in article.chemicals):
        yield "CMOST"
