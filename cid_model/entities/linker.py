"""Give MeSH IDs to mentions, or none where no concept is likely enough."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property, lru_cache
from typing import NamedTuple

from cid_model.documents import CHEMICAL, DISEASE, Document, Mention, Origin
from cid_model.entities import abbreviations, chemicals, composites
from cid_model.entities.lexicon import Lexicon, Names, spelling
from cid_model.entities.similar import SimilarNames, stemmed_names
from cid_model.knowledge.mesh import Mesh

LEAST_CHANCE = 0.45
LEAST_PART_CHANCE = 0.6  # Higher, because splitting may have made up the name.
LONGEST_NAME = 300
TOKEN = re.compile(r"[^\W_]+")


class Link(NamedTuple):
    ids: tuple[str, ...] = ()
    chance: float = 0.0
    parts: tuple[str, ...] = ()


class Linker:
    def __init__(self, mesh: Mesh, lexicon: Lexicon) -> None:
        self.mesh, self.lexicon = mesh, lexicon
        self._labelled, self._automatic = _by_spelling(lexicon.labelled), _by_spelling(lexicon.automatic)
        self.link_name = lru_cache(50_000)(self._link_name)

    def link(self, document: Document) -> Document:
        """Propose IDs for the chemical and disease mentions that have none."""
        if not any(map(needs_id, document.mentions)):
            return document
        links = self.links(document.text, document.mentions)
        mentions = (with_link(mention, link) for mention, link in zip(document.mentions, links, strict=True))
        return replace(document, mentions=tuple(mentions))

    def links(self, text: str, mentions: Sequence[Mention]) -> list[Link]:
        """A link for each mention of one article; an empty one where it needs none or none is found."""
        long_forms = _long_forms(text, mentions)
        given = {(m.type, spelling(m.text)): Link(m.ids, 1.0, m.parts) for m in mentions if m.ids}

        def resolve(name: str, type: str) -> Link:
            if known := given.get((type, spelling(name))):
                return known
            forms = (
                long_forms.get(name) or long_forms.get(name.removesuffix("s")) or long_forms.get(name + "s")
            )
            if forms:
                found = [given.get((type, spelling(form))) or self.link_name(form, type) for form in forms]
                # What a short form means elsewhere is no guide here, unless it is too long to be ambiguous.
                if len(name) >= 4 and type == CHEMICAL:
                    found.append(self.link_name(name, type)._replace(chance=0.5))
                return max(found, key=lambda link: link.chance if link.ids else 0)
            expanded = TOKEN.sub(lambda token: long_forms.get(token[0], [token[0]])[0], name)
            found = [self.link_name(form, type) for form in dict.fromkeys([expanded, name])]
            return max(found, key=lambda link: link.chance)

        return [resolve(mention.text, mention.type) if needs_id(mention) else Link() for mention in mentions]

    def exact(self, name: str, type: str) -> tuple[str, ...]:
        key = spelling(name)
        ids = self._labelled.get((type, key))
        if not ids and len(key) > 3:
            ids = self.mesh.named(name, type)[:1]
        # Other taggers are often wrong about diseases, so those names are only candidates for `_similar`.
        if not ids and (type == CHEMICAL or name.isupper()):
            ids = self._automatic.get((type, key))
        return tuple(map(self.mesh.current, ids or ()))

    def _link_name(self, name: str, type: str) -> Link:
        if len(name) > LONGEST_NAME:
            return Link()
        whole = self._link_whole(name, type)
        if whole.chance == 1:
            return whole
        best = Link()
        for parts in composites.readings(name):
            links = [self._link_whole(part, type) for part in parts]
            chance = sum(link.chance for link in links) / len(links)
            if chance > best.chance:
                best = _joined(parts, links, chance)
        return best if best.ids and best.chance >= 0.7 * whole.chance else whole

    def _link_whole(self, name: str, type: str) -> Link:
        if ids := self.exact(name, type):
            return Link(ids, 1.0)
        if type == DISEASE:
            id, chance = self._similar.best(name)
            return Link((id,), chance) if chance >= LEAST_CHANCE else Link()
        for variant in chemicals.variants(name):
            if ids := self.exact(variant, type):
                return Link(ids, 0.9)
        near = self.mesh.salts(name) or self.mesh.with_keys(chemicals.corrections(name), type)
        return Link((near[0],), 0.8) if len(near) == 1 and near[0].startswith("D") else Link()

    @cached_property
    def _similar(self) -> SimilarNames:
        return SimilarNames(self.mesh, self.lexicon, stemmed_names(self.mesh))


def _joined(parts: Sequence[str], links: Sequence[Link], chance: float) -> Link:
    named = {
        id: part
        for part, link in zip(parts, links, strict=True)
        for id in link.ids
        if link.chance >= LEAST_PART_CHANCE
    }
    return Link(tuple(named), chance, tuple(named.values()) if len(named) > 1 else ())


def needs_id(mention: Mention) -> bool:
    return not mention.ids and mention.type in (CHEMICAL, DISEASE)


def with_link(mention: Mention, link: Link) -> Mention:
    if not link.ids:
        return mention
    origin = Origin.TAGGER if mention.origin == Origin.TAGGER else Origin.LINKER
    return replace(mention, ids=link.ids, parts=link.parts, origin=origin)


def _by_spelling(names: Names) -> dict[tuple[str, str], list[str]]:
    return {(type, spelling(name)): ids for type, found in names.items() for name, ids in found.items()}


def _long_forms(text: str, mentions: Sequence[Mention]) -> dict[str, list[str]]:
    """What each short form may mean: the mention before its brackets, or the words that fit its letters."""
    ending_at = {mention.end: mention for mention in mentions}
    defined = abbreviations.definitions(text)
    forms = {short: [text[found.start : found.end]] for short, found in defined.items()}
    for end, short_start, short_end in reversed(abbreviations.bracketed(text)):
        short, before = text[short_start:short_end], ending_at.get(end)
        if before and (short in defined or (short.isupper() and short.isalpha())):
            forms.setdefault(short, []).insert(0, before.text)
    return forms
