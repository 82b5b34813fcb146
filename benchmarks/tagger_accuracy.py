"""Concept-level accuracy of a tagger bundle and of its parts.

python benchmarks/tagger_accuracy.py BUNDLE LABELLED_FILE TRAINING_FILE...
"""

import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from cid_model.documents import CHEMICAL, DISEASE, Document, Mention
from cid_model.entities.annotator import Annotator
from cid_model.entities.dictionary import DictionaryTagger
from cid_model.evaluation.concepts import Annotate, concept_figures
from cid_model.formats import read_documents


def main(bundle: Path, labelled: Path, *training_files: Path) -> None:
    annotator, gold = Annotator.load(bundle), list(read_documents(labelled))
    training = [document for path in training_files for document in read_documents(path)]
    linker = annotator.linker
    dictionary = DictionaryTagger(linker.mesh, linker.lexicon)

    def link(document: Document, places: Sequence[tuple[int, int, str]]) -> Document:
        mentions = (Mention(start, end, document.text[start:end], type) for start, end, type in places)
        return linker.link(replace(document, mentions=tuple(mentions)))

    systems: dict[str, Annotate] = {
        "Annotator": annotator.annotate,
        "Network alone": lambda plain: [
            link(document, [span[:3] for span in spans])
            for document, spans in zip(plain, annotator.tagger.spans(plain), strict=True)
        ],
        "Dictionary alone": lambda plain: list(map(dictionary.tag, plain)),
        "Linker on the corpus's spans": lambda _: [
            link(document, [(m.start, m.end, m.type) for m in document.mentions]) for document in gold
        ],
    }
    for name, annotate in systems.items():
        figures = concept_figures(annotate, gold, linker.mesh, training)
        print(name, *(f"  {key}: {figures[key]}" for key in (CHEMICAL, DISEASE, "relations")), sep="\n")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
