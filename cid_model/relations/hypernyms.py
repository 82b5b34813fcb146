"""The hypernym step: CTD wants the most specific relation that an article supports."""

from collections.abc import Callable, Sequence

from cid_model.documents import Document
from cid_model.knowledge.mesh import Mesh
from cid_model.predictions import Prediction
from cid_model.relations.candidates import Entity

Pair = tuple[str, str]
Rule = Callable[[Document, Sequence[Entity], Sequence[Entity], Sequence[Prediction], Mesh], dict[Pair, str]]


def narrower(entities: Sequence[Entity], mesh: Mesh) -> dict[str, list[str]]:
    """For each entity that has any, the more specific ones among `entities`."""
    found: dict[str, list[str]] = {}
    for specific in entities:
        ancestors = mesh.ancestors(specific.current)
        for general in entities:
            # A few MeSH concepts are above each other in different trees; neither is narrower.
            if general.current in ancestors and specific.current not in mesh.ancestors(general.current):
                found.setdefault(general.id, []).append(specific.id)
    return found


def zheng_rule(
    document: Document,
    chemicals: Sequence[Entity],
    diseases: Sequence[Entity],
    predicted: Sequence[Prediction],
    mesh: Mesh,
) -> dict[Pair, str]:
    """Set a pair aside when its disease is not in the title and a more specific one is mentioned."""
    in_title = {disease.id for disease in diseases if disease.mentions[0].start < len(document.title)}
    specific = narrower(diseases, mesh)
    return {
        (pair.chemical, pair.disease): specific[pair.disease][0]
        for pair in predicted
        if pair.disease in specific and pair.disease not in in_title
    }


def gu_rule(
    document: Document,
    chemicals: Sequence[Entity],
    diseases: Sequence[Entity],
    predicted: Sequence[Prediction],
    mesh: Mesh,
    stronger_only: bool = False,
) -> dict[Pair, str]:
    """Set a pair aside when a more specific pair, by disease or by chemical, was predicted."""
    if len(predicted) < 2:
        return {}
    scores = {(pair.chemical, pair.disease): pair.score for pair in predicted}
    by_disease, by_chemical = narrower(diseases, mesh), narrower(chemicals, mesh)
    aside = {}
    for (chemical, disease), score in scores.items():
        rivals = [(scores.get((chemical, other), -1), other) for other in by_disease.get(disease, ())]
        rivals += [(scores.get((other, disease), -1), other) for other in by_chemical.get(chemical, ())]
        if rivals and max(rivals)[0] >= (score if stronger_only else 0):
            aside[chemical, disease] = max(rivals)[1]
    return aside


RULES: dict[str, Rule] = {
    "none": lambda *_: {},
    "zheng": zheng_rule,
    "gu": gu_rule,
    "gu-stronger": lambda *arguments: gu_rule(*arguments, stronger_only=True),  # type: ignore[misc]
}


def set_aside(
    rule: str,
    document: Document,
    chemicals: Sequence[Entity],
    diseases: Sequence[Entity],
    predictions: Sequence[Prediction],
    mesh: Mesh,
) -> None:
    """Withdraw the predicted pairs that the rule finds too general, and record in favour of what."""
    predicted = [pair for pair in predictions if pair.predicted]
    aside = RULES[rule](document, chemicals, diseases, predicted, mesh)
    for pair in predicted:
        pair.set_aside_for = aside.get((pair.chemical, pair.disease))
        pair.predicted = pair.set_aside_for is None
