"""CPU time and memory of MeSH search and of the linker: python benchmarks/linker_speed.py LABELLED_FILE"""

import random
import resource
import sys
import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from cid_model.documents import CHEMICAL, DISEASE, Document, Mention
from cid_model.entities.annotator import Annotator
from cid_model.formats import read_documents
from cid_model.knowledge.mesh import shipped_mesh


def seconds(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def main(path: Path) -> None:
    unlinked = [
        replace(document, mentions=tuple(replace(mention, ids=(), parts=()) for mention in document.mentions))
        for document in read_documents(path)
    ]
    print(f"Open MeSH: {1000 * seconds(shipped_mesh):.0f} ms")
    annotator = Annotator.load()
    first = Document("", "unheard-of pain", "", (Mention(0, 15, "unheard-of pain", DISEASE),))
    print(f"Start the linker: {seconds(lambda: annotator.annotate([first])):.1f} s")
    print(f"Link: {len(unlinked) / seconds(lambda: annotator.annotate(unlinked)):.0f} abstracts a second")
    print(f"Start the dictionary: {seconds(lambda: annotator.from_spans(first, [])):.1f} s")
    print(f"Peak memory without the network: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> 10} MB")

    mesh, times = shipped_mesh(), []
    for type in (CHEMICAL, DISEASE):
        for name, _ in random.Random(0).sample(list(mesh.names(type)), 100):
            times += [
                1000 * seconds(partial(mesh.search, name[:end])) for end in range(1, len(name[:30]) + 1)
            ]
    times.sort()
    print(
        f"Search, {len(times)} keystrokes: median {times[len(times) // 2]:.1f} ms, worst {times[-1]:.0f} ms"
    )


if __name__ == "__main__":
    main(Path(sys.argv[1]))
