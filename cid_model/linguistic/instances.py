"""Relation instances: the pairs of mentions that stand for a pair of entities."""

from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from cid_model.documents import RelationType
from cid_model.knowledge.mesh import Mesh
from cid_model.linguistic.settings import Settings
from cid_model.linguistic.text import Article, Place
from cid_model.relations.candidates import Entity
from cid_model.relations.hypernyms import Pair, narrower

WITHIN, ACROSS = LEVELS = "within_sentences", "across_sentences"
NOT_SPECIFIC = "D064420"  # Drug-Related Side Effects and Adverse Reactions, which "toxicity" is linked to.


class Instance(NamedTuple):
    chemical: Entity
    disease: Entity
    chemical_place: Place
    disease_place: Place

    @property
    def pair(self) -> Pair:
        return self.chemical.id, self.disease.id

    @property
    def sentence_distance(self) -> int:
        return abs(self.chemical_place.sentence - self.disease_place.sentence)

    @property
    def level(self) -> str:
        return ACROSS if self.sentence_distance else WITHIN

    @property
    def in_order(self) -> tuple[Place, Place]:
        first, second = self.chemical_place, self.disease_place
        return (first, second) if first.mention.start <= second.mention.start else (second, first)

    @property
    def token_distance(self) -> int:
        """Within a sentence; 1 for neighbours."""
        first, second = self.in_order
        return second.first - first.last + 1

    @property
    def character_distance(self) -> int:
        first, second = self.in_order
        return second.mention.start - first.mention.end


def build_instances(article: Article, settings: Settings) -> Iterator[Instance]:
    for disease in article.diseases:
        if disease.current == NOT_SPECIFIC:
            continue
        mention_pairs = [_mention_pairs(article, chemical, disease) for chemical in article.chemicals]
        within = [instance for pairs in mention_pairs for instance in _within_sentences(pairs, settings)]
        # As in the paper's example, it is the disease that must have no instance within a sentence.
        yield from within or (one for pairs in mention_pairs for one in _across_sentences(pairs, settings))


def _mention_pairs(article: Article, chemical: Entity, disease: Entity) -> list[Instance]:
    places = [[article.places[mention] for mention in entity.mentions] for entity in (chemical, disease)]
    return [Instance(chemical, disease, one, other) for one in places[0] for other in places[1]]


def _within_sentences(pairs: Sequence[Instance], settings: Settings) -> Iterator[Instance]:
    together = [pair for pair in pairs if pair.sentence_distance == 0]
    plain = [p for p in together if not (p.chemical_place.in_parentheses or p.disease_place.in_parentheses)]
    kept = [pair for pair in plain if pair.token_distance < settings.token_distance]
    if settings.follow == "program":
        kept = kept or plain or together
    for _, group in groupby(kept, lambda pair: pair.chemical_place.sentence):
        yield min(group, key=lambda pair: pair.token_distance)


def _across_sentences(pairs: Sequence[Instance], settings: Settings) -> list[Instance]:
    if settings.follow == "paper":
        near = [pair for pair in pairs if 0 < pair.sentence_distance < settings.sentence_distance]
        return sorted(near, key=lambda pair: (pair.sentence_distance, pair.character_distance))[:1]
    # Each disease mention that comes straight after one of the chemical's, else the nearest two.
    starts = sorted({place.mention.start for pair in pairs for place in pair.in_order})
    following = dict(pairwise(starts))
    adjacent = [
        p for p in pairs if following.get(p.chemical_place.mention.start) == p.disease_place.mention.start
    ]
    return adjacent or [min(pairs, key=lambda pair: pair.character_distance)]


def positive_pairs(article: Article) -> set[Pair]:
    return {(r.chemical, r.disease) for r in article.document.relations if r.type == RelationType.CID}


def too_general(article: Article, mesh: Mesh) -> set[Pair]:
    """Hypernym filtering: negative pairs that read as positive, because a more specific pair is."""
    positives = positive_pairs(article)
    chemicals, diseases = narrower(article.chemicals, mesh), narrower(article.diseases, mesh)
    general = {(c, broad) for c, d in positives for broad, narrow in diseases.items() if d in narrow}
    general |= {(broad, d) for c, d in positives for broad, narrow in chemicals.items() if c in narrow}
    return general - positives
