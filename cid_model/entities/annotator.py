"""From plain articles to articles with linked mentions."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from cid_model.bundle import SHIPPED_TAGGER, read_manifest
from cid_model.documents import CHEMICAL, DISEASE, Document, Mention, Origin
from cid_model.entities.acceptance import Proposal, accepted
from cid_model.entities.dictionary import Dictionary
from cid_model.entities.edges import tidy
from cid_model.entities.lexicon import Lexicon
from cid_model.entities.linker import Linker, needs_id
from cid_model.entities.repeats import with_repeats, with_short_forms
from cid_model.knowledge.mesh import Mesh, shipped_mesh

if TYPE_CHECKING:
    from cid_model.entities.tagger import Span, Tagger

LEAST_CONFIDENCE = 0.3  # Low, because acceptance weighs the doubtful spans afterwards.
LEAST_UNLINKED = 0.9  # Words that no concept was accepted for stay marked only when the network is sure.
LEAST_ODDS = -1.5
SOUND_LINK = 0.8


class Annotator:
    """Its parts are loaded when first needed, so articles that come tagged never pay for them."""

    def __init__(self, bundle: Path, device: str | None, mesh: Mesh) -> None:
        self._bundle, self._device, self._mesh = bundle, device, mesh

    @classmethod
    def load(
        cls, path: Path | None = None, device: str | None = None, mesh: Mesh | None = None
    ) -> "Annotator":
        return cls(Path(path or SHIPPED_TAGGER), device, mesh or shipped_mesh())

    def annotate(self, documents: Sequence[Document]) -> list[Document]:
        """Tag the articles that have no chemical or disease, and propose IDs for mentions without one."""
        plain = [document for document in documents if not _is_tagged(document)]
        spans = iter(self.tagger.spans(plain, LEAST_CONFIDENCE) if plain else ())
        return [
            self._link(document) if _is_tagged(document) else self.from_spans(document, next(spans))
            for document in documents
        ]

    def from_spans(self, document: Document, spans: Sequence["Span"]) -> Document:
        """Everything that follows the network."""
        proposals = self.proposals(document.text, spans)
        concepts = accepted(proposals, self.linker)
        mentions = []
        for mention, link, confidence, *_ in proposals:
            kept = [index for index, id in enumerate(link.ids) if (mention.type, id) in concepts]
            if kept or confidence >= LEAST_UNLINKED:
                parts = tuple(link.parts[index] for index in kept) if link.parts and len(kept) > 1 else ()
                mentions.append(replace(mention, ids=tuple(link.ids[index] for index in kept), parts=parts))
        everything = [*document.mentions, *with_repeats(document.text, mentions, mentions)]
        return replace(document, mentions=tuple(sorted(everything, key=lambda mention: mention.start)))

    def proposals(self, text: str, spans: Sequence["Span"]) -> list[Proposal]:
        marked = []
        for span in spans:
            start, end = tidy(text, span.start, span.end)
            if any(map(str.isalpha, text[start:end])):
                marked.append(Mention(start, end, text[start:end], span.type, origin=Origin.TAGGER))
        known = list(self._dictionary.find(text))
        mentions = with_short_forms(text, self._merged(marked, known))
        confidence = {CHEMICAL: [0.0] * len(text), DISEASE: [0.0] * len(text)}
        for span in spans:
            confidence[span.type][span.start : span.end] = [span.confidence] * (span.end - span.start)
        by_network, by_dictionary = set(marked), set(known)
        return [
            Proposal(m, link, max(confidence[m.type][m.start : m.end]), m in by_network, m in by_dictionary)
            for m, link in zip(mentions, self.linker.links(text, mentions), strict=True)
        ]

    def _merged(self, marked: Sequence[Mention], known: Sequence[Mention]) -> list[Mention]:
        """Where the network and the dictionary overlap, the longer wins if it can be linked."""
        at = {position: name for name in known for position in range(name.start, name.end)}
        merged = set(known)
        free = 0
        for mention in marked:
            rivals = {at[position] for position in range(mention.start, mention.end) if position in at}
            if mention.start < free or any(n.start <= mention.start and mention.end <= n.end for n in rivals):
                continue
            # Part of a chemical's name is usually another chemical, but part of a disease's is its kind.
            if (
                rivals
                and mention.type == DISEASE
                and self.linker.link_name(mention.text, DISEASE).chance < SOUND_LINK
            ):
                continue
            merged -= rivals
            free = mention.end
            merged.add(mention)
        return sorted(merged, key=lambda mention: mention.start)

    def _link(self, document: Document) -> Document:
        return self.linker.link(document) if any(map(needs_id, document.mentions)) else document

    @cached_property
    def tagger(self) -> "Tagger":
        from cid_model.entities.tagger import Tagger

        return Tagger.load(self._bundle, self._device)

    @cached_property
    def linker(self) -> Linker:
        read_manifest(self._bundle)  # Verifies the lexicon's checksum.
        return Linker(self._mesh, Lexicon.load(self._bundle))

    @cached_property
    def _dictionary(self) -> Dictionary:
        return Dictionary(self._mesh, self.linker.lexicon, LEAST_ODDS)


def _is_tagged(document: Document) -> bool:
    return any(mention.type in (CHEMICAL, DISEASE) for mention in document.mentions)
