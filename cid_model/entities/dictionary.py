"""Find known names in a text, without the network."""

import re
from collections.abc import Iterator
from dataclasses import replace

from cid_model.documents import CHEMICAL, DISEASE, Document, Mention, Origin
from cid_model.entities.lexicon import Lexicon, spelling
from cid_model.entities.linker import Linker
from cid_model.entities.repeats import with_short_forms
from cid_model.knowledge.mesh import Mesh
from cid_model.knowledge.mesh_table import name_key, words

TOKEN = re.compile(r"[^\W_]+")
MOST_WORDS = 6
# Enzymes, proteins, nucleic acids, mixtures, biological factors, materials, dosage forms and drug actions
# are in MeSH's chemical tree, but curators don't mark them as chemicals.
NOT_CHEMICALS = ("D05", "D08", "D12.644", "D12.776", "D13.444", "D20", "D23", "D25", "D26", "D27")
PROTEIN_DRUG = re.compile(r"\w+(?:mab|cept|[^p]tide|kinra|stim|plase)")  # Natalizumab, etanercept, exenatide.


class Dictionary:
    def __init__(self, mesh: Mesh, lexicon: Lexicon, least_odds: float) -> None:
        """Names that labelled articles mark with lower log odds than `least_odds` are left out."""
        self._types: dict[str, str] = {}
        self._beginnings: set[str] = set()
        for name, id in mesh.names(CHEMICAL):
            # The long systematic names would triple the memory, and the network finds those.
            if (id[0] == "D" or name.isalpha()) and len(name) > 4 and is_substance(mesh, id):
                self._add(name, CHEMICAL)
        for name, _ in mesh.names(DISEASE):
            if len(name) > 3 and not name.isupper():
                self._add(name, DISEASE)
        for type, names in lexicon.labelled.items():
            for name in names:
                self._add(name, type)
        for key, odds in lexicon.marked.items():
            if odds < least_odds:
                self._types.pop(_american(key), None)

    def _add(self, name: str, type: str) -> None:
        parts = [_american(word) for word in words(name)]
        if ", " not in name and len(parts) <= MOST_WORDS:  # Nobody writes "Failure, Renal".
            key = "".join(parts)
            self._types[key if len(key) > 4 else spelling(name)] = type
            self._beginnings.update("".join(parts[:count]) for count in range(1, len(parts)))

    def find(self, text: str) -> Iterator[Mention]:
        """The longest name at each place, in reading order and without IDs."""
        tokens = list(TOKEN.finditer(text))
        keys = [_american(name_key(token[0])) for token in tokens]
        free = 0
        for first, token in enumerate(tokens):
            if token.start() < free:
                continue
            key, found = "", None
            for last in range(first, min(first + MOST_WORDS, len(tokens))):
                key += keys[last]
                name = text[token.start() : tokens[last].end()]
                if ". " in name or ", " in name or " (" in name:
                    break
                if type := self._types.get(key if len(key) > 4 or name.islower() else spelling(name)):
                    found = Mention(token.start(), tokens[last].end(), name, type, origin=Origin.TAGGER)
                if key not in self._beginnings:
                    break
            if found:
                free = found.end
                yield found


def _american(word: str) -> str:
    return word.replace("ae", "e").replace("oe", "e") if len(word) > 5 else word


def is_substance(mesh: Mesh, id: str) -> bool:
    """Whether curators would call this concept a chemical."""
    numbers = mesh.tree_numbers(id) or [n for parent in mesh.parents(id) for n in mesh.tree_numbers(parent)]
    is_small = not all(number.startswith(NOT_CHEMICALS) for number in numbers)
    return is_small or bool(PROTEIN_DRUG.fullmatch(mesh.name(id) or ""))


class DictionaryTagger:
    """Tag and link by names alone: less accurate than the annotator, and many times faster."""

    def __init__(self, mesh: Mesh, lexicon: Lexicon) -> None:
        self._dictionary, self._linker = Dictionary(mesh, lexicon, 0), Linker(mesh, lexicon)

    def tag(self, document: Document) -> Document:
        text = document.text
        mentions = with_short_forms(text, list(self._dictionary.find(text)))
        return self._linker.link(replace(document, mentions=tuple(mentions)))
