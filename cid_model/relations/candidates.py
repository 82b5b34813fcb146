"""An article's chemicals and diseases. Every pair of one with the other is a candidate."""

from collections import defaultdict
from dataclasses import dataclass

from cid_model.documents import CHEMICAL, DISEASE, Document, Mention
from cid_model.knowledge.mesh import Mesh


@dataclass(frozen=True, slots=True)
class Entity:
    id: str  # As the mentions give it.
    current: str  # Today's MeSH ID.
    mentions: tuple[Mention, ...]  # In reading order.


def entities(document: Document, mesh: Mesh) -> tuple[list[Entity], list[Entity]]:
    """Chemicals and diseases by first mention, so the file's order of lines has no effect."""
    found: dict[str, defaultdict[str, dict[tuple[int, int], Mention]]]
    found = {CHEMICAL: defaultdict(dict), DISEASE: defaultdict(dict)}
    for mention in sorted(document.mentions, key=lambda m: (m.start, m.end, sorted(m.ids))):
        if mention.type in found:
            for concept in sorted(mention.ids):
                found[mention.type][concept].setdefault((mention.start, mention.end), mention)

    def build(kind: str) -> list[Entity]:
        return [
            Entity(concept, mesh.current(concept, [m.text for m in spans.values()]), tuple(spans.values()))
            for concept, spans in found[kind].items()
        ]

    return build(CHEMICAL), build(DISEASE)
