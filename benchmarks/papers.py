"""Measurements of the papers' systems that training doesn't print. See docs/papers.md.

python benchmarks/papers.py speed FILE [BUNDLE...]
python benchmarks/papers.py attention CDR_TEST BUNDLE CTD_FILE OUT.png
"""

import argparse
import time
from dataclasses import replace
from pathlib import Path

from cid_model.extractor import load_extractor
from cid_model.formats import read_documents
from cid_model.knowledge.ctd import evidence_rows
from cid_model.knowledge.evidence import Knowledge
from cid_model.zheng.examples import RELATIONS

FIGURE_5 = [
    ("439781", "D007213", "D007022", "Indomethacin and hypotension\nPMID 439781: a CID relation"),
    ("24114426", "D009538", "D003866", "Nicotine and depression\nPMID 24114426: not a CID relation"),
]


def speed(file: Path, bundles: list[Path]) -> None:
    """Abstracts a CPU second, from PubTator bytes to scored pairs, after a warm-up."""
    for bundle in bundles or [None]:
        extractor = load_extractor(bundle, "cpu")
        extractor.predict([next(read_documents(file))], None)
        start = time.process_time()
        scored = extractor.predict(list(read_documents(file)), None)
        print(f"{extractor.name}: {len(scored) / (time.process_time() - start):.1f} abstracts a CPU second")


def attention(file: Path, bundle: Path, ctd: Path, output: Path) -> None:
    """Figure 5, under the paper's protocol."""
    from matplotlib.figure import Figure

    extractor = load_extractor(bundle, "cpu")
    knowledge = Knowledge(evidence_rows(ctd, extractor.mesh))
    documents = {document.id: document for document in read_documents(file)}
    figure = Figure((8, 2.4), layout="constrained")
    for axes, (pmid, chemical, disease, title) in zip(
        figure.subplots(1, 2, sharey=True), FIGURE_5, strict=True
    ):
        # Without its PMID the article has no own curation to leave out.
        (pairs,) = extractor.predict([replace(documents[pmid], id="")], knowledge)
        pair = next(pair for pair in pairs if (pair.chemical, pair.disease) == (chemical, disease))
        print(pmid, f"score {pair.score:.2f}", pair.attention)
        bars = axes.barh(RELATIONS, [pair.attention.get(name, 0) for name in RELATIONS], color="#3b6ea5")
        labels = [f"{pair.attention[name]:.2f}" if name in pair.attention else "no row" for name in RELATIONS]
        axes.bar_label(bars, labels, padding=3)
        axes.set(xlim=(0, 1.12), ylim=(3.6, -0.6), xlabel="Attention weight")
        axes.set_title(f"{title}, score {pair.score:.2f}", fontsize=10)
        axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(output, dpi=130)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    add = parser.add_subparsers(required=True).add_parser
    for run, names in ((speed, ["file", "bundles"]), (attention, ["file", "bundle", "ctd", "output"])):
        command = add(run.__name__, help=run.__doc__)
        command.set_defaults(run=run)
        for name in names:
            command.add_argument(name, type=Path, nargs="*" if name == "bundles" else None)
    options = vars(parser.parse_args())
    options.pop("run")(**options)
