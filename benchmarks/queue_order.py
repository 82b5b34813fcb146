"""How much sooner the queue finds the relations that are new to CTD than reading in upload order does.

python -m benchmarks.queue_order CORPORA MODEL

MODEL is a bundle that has not trained on CDR's dev set. CTD has curated these very articles, so each is
scored, and each of its pairs is called new or not, as if CTD did not cite it.
"""

import argparse
import os
import tempfile
from pathlib import Path
from types import SimpleNamespace

import django
import numpy as np

from benchmarks.site_data import CURATED
from cid_model.documents import RelationType
from cid_model.extractor import load_extractor
from cid_model.formats import read_documents
from cid_model.knowledge.ctd import evidence_rows
from cid_model.knowledge.evidence import MARKER, Knowledge
from cid_model.knowledge.mesh import shipped_mesh
from cid_model.relations.candidates import entities

SAMPLES = 2000


def ranked_articles(corpora, model):
    """Each article with the figures that the site would store for it, and its count of new relations."""
    from curator.extraction.candidates import sum_up

    mesh, documents = shipped_mesh(), list(read_documents(corpora / "cdr/dev.pubtator"))
    ctd = Knowledge(evidence_rows(corpora / CURATED, mesh))
    scored = load_extractor(model, mesh=mesh).predict(documents, ctd)
    for number, (document, predictions) in enumerate(zip(documents, scored, strict=True)):
        others = ctd.for_article(document.pmid)
        today = {entity.id: entity.current for kind in entities(document, mesh) for entity in kind}

        def status(pair, others=others, today=today):
            ends = (today.get(id) or mesh.current(id) for id in (pair.chemical, pair.disease))
            return "other" if others.papers(*ends, MARKER) else "new"

        gold = {r for r in document.relations if r.type == RelationType.CID}
        article = SimpleNamespace(id=number, new=sum(status(relation) == "new" for relation in gold))
        sum_up(
            article,
            [
                SimpleNamespace(score=p.score, predicted=p.predicted, ctd_status=status(p))
                for p in predictions
            ],
        )
        yield article


def found_in_first_quarter(new, keys):
    return new[np.argsort(keys, kind="stable")[: len(new) // 4]].sum() / new.sum()


def report(articles):
    from curator.review.assignments import ORDERING

    new = np.array([article.new for article in articles])
    expected = sum(article.expected_new for article in articles)
    print(f"{len(articles)} articles with {new.sum()} relations new to CTD; the model expects {expected:.0f}")
    samples = np.random.default_rng(0).integers(len(new), size=(SAMPLES, len(new)))
    upload = found_in_first_quarter(new, np.arange(len(new)))
    print("Order        Found in the first quarter   95% interval   Against upload order")
    for order, (field, *_) in ORDERING.items():
        sign = -1 if field.startswith("-") else 1
        keys = np.array([sign * getattr(article, field.lstrip("-")) for article in articles])
        share = found_in_first_quarter(new, keys)
        low, high = np.percentile([found_in_first_quarter(new[s], keys[s]) for s in samples], [2.5, 97.5])
        print(f"{order:<12} {share:<28.1%} {low:.0%} to {high:.0%}     {share / upload:.2f} times")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("corpora", type=Path, help="holds cdr/ and ctd/")
    parser.add_argument("model", type=Path)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(DJANGO_SETTINGS_MODULE="curator.settings", CURATOR_DATA_DIR=folder)
        django.setup()
        report(list(ranked_articles(options.corpora, options.model)))


if __name__ == "__main__":
    main()
