"""From plain articles to articles with linked mentions."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from cid_model.bundle import SHIPPED_TAGGER, read_manifest
from cid_model.documents import CHEMICAL, DISEASE, Document, Mention, Origin
from cid_model.entities.lexicon import Lexicon
from cid_model.entities.linker import Linker
from cid_model.entities.repeats import with_repeats, with_short_forms
from cid_model.knowledge.mesh import Mesh, shipped_mesh

if TYPE_CHECKING:
    from cid_model.entities.tagger import Span, Tagger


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
        plain = [index for index, document in enumerate(documents) if not _is_tagged(document)]
        spans = self._tagger.spans([documents[index] for index in plain]) if plain else []
        tagged = {
            index: self.from_spans(documents[index], found) for index, found in zip(plain, spans, strict=True)
        }
        return [tagged.get(index) or self._linker.link(document) for index, document in enumerate(documents)]

    def from_spans(self, document: Document, spans: Sequence["Span"]) -> Document:
        text = document.text
        found = [Mention(s.start, s.end, text[s.start : s.end], s.type, origin=Origin.TAGGER) for s in spans]
        found = with_short_forms(text, found)
        found = with_repeats(text, found, {mention.text: mention.type for mention in found})
        return self._linker.link(replace(document, mentions=(*document.mentions, *found)))

    @cached_property
    def _tagger(self) -> "Tagger":
        from cid_model.entities.tagger import Tagger

        return Tagger.load(self._bundle, self._device)

    @cached_property
    def _linker(self) -> Linker:
        read_manifest(self._bundle)  # Verifies the lexicon's checksum.
        return Linker(self._mesh, Lexicon.load(self._bundle))


def _is_tagged(document: Document) -> bool:
    return any(mention.type in (CHEMICAL, DISEASE) for mention in document.mentions)
