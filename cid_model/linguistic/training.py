"""`cid-model train gu2016`."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from tqdm import tqdm

from cid_model import bundle
from cid_model.documents import Document
from cid_model.evaluation.report import by_triple
from cid_model.evaluation.scores import triples
from cid_model.formats import read_documents
from cid_model.knowledge.ctd import evidence_rows
from cid_model.knowledge.evidence import Knowledge
from cid_model.knowledge.mesh import MESH_ID, Mesh, shipped_mesh
from cid_model.linguistic.extractor import GuExtractor
from cid_model.linguistic.features import features
from cid_model.linguistic.figures import paper_figures, print_rows, table_row
from cid_model.linguistic.instances import LEVELS, build_instances, positive_pairs, too_general
from cid_model.linguistic.maxent import MaxEnt, fit
from cid_model.linguistic.settings import Settings, read_settings
from cid_model.linguistic.text import Article, read_articles

CHUNK = 50  # Articles parsed at once.


def train(config: dict[str, Any], corpora: Path, output: Path, device: str | None) -> None:
    settings, mesh = read_settings(Settings, config), shipped_mesh()
    if not (settings.lexical or settings.dependency):
        raise ValueError("Switch on lexical or dependency features, or both.")
    documents = [document for name in settings.train for document in read_documents(corpora / name)]
    starts = tqdm(range(0, len(documents), CHUNK), "Parsing", unit_scale=CHUNK, disable=None)
    articles = [one for start in starts for one in read_articles(documents[start : start + CHUNK], mesh)]
    manifest = bundle.Manifest("Gu 2016", settings.system, asdict(settings), data=settings.train)
    extractor = GuExtractor(manifest, fit_classifiers(articles, settings, mesh), mesh)

    figures: dict[str, Any] = {}
    if settings.test:
        test = list(read_documents(corpora / settings.test))
        knowledge = Knowledge(evidence_rows(corpora / settings.ctd, mesh) if settings.ctd else ())
        figures = gold_figures(extractor, test, knowledge)
        if settings.tagged_test:
            figures["tagged_test"] = tagged_figures(extractor, test, corpora / settings.tagged_test)
    with bundle.writing(output, replace(manifest, figures=figures)) as folder:
        extractor.save(folder)
    print_rows(figures)


def fit_classifiers(articles: Sequence[Article], settings: Settings, mesh: Mesh) -> dict[str, MaxEnt]:
    examples: dict[str, tuple[list[list[str]], list[bool]]] = {level: ([], []) for level in LEVELS}
    for article in articles:
        positives = positive_pairs(article)
        filtered = too_general(article, mesh) if settings.hypernym_filtering else set()
        for instance in build_instances(article, settings):
            if instance.pair not in filtered:
                examples[instance.level][0].append(features(article, instance, settings))
                examples[instance.level][1].append(instance.pair in positives)
    for level, (_, labels) in examples.items():
        if len(set(labels)) < 2:
            raise ValueError(f"Training needs related and unrelated pairs {level.replace('_', ' ')}.")
    return {level: fit(*examples[level], settings.prior_variance) for level in LEVELS}


def gold_figures(extractor: GuExtractor, test: Sequence[Document], knowledge: Knowledge) -> dict[str, Any]:
    """Tables 2 and 3. The paper scores each level by its instances, labelled as their entities are."""
    articles = [(article, extractor.classify(article)) for article in read_articles(test, extractor.mesh)]

    def merged(post_processing: bool) -> dict[str, Any]:
        predictions = [extractor.merge(*row, post_processing) for row in articles]
        return paper_figures(test, predictions, knowledge, extractor.mesh)

    def instances(level: str) -> dict[str, float]:
        found = [(a, one) for a, classified in articles for one in classified if one.instance.level == level]
        gold = {n for n, (article, one) in enumerate(found) if one.instance.pair in positive_pairs(article)}
        return table_row(
            gold, {n for n, (_, one) in enumerate(found) if one.probability >= extractor.threshold}
        )

    return {
        "test": merged(extractor.settings.post_processing),
        "test_before_post_processing": merged(False),
        "test_instances": {level: instances(level) for level in LEVELS},
    }


def tagged_figures(extractor: GuExtractor, test: Sequence[Document], path: Path) -> dict[str, Any]:
    """Table 4: the system and the two co-occurrence baselines, from a tagger's mentions."""
    tagged, gold = list(read_documents(path)), triples(test)
    pairs = by_triple(tagged, extractor.predict(tagged, None))
    # tmChem gives some chemicals a ChEBI ID, which the task doesn't take as an answer.
    in_mesh = {triple for triple in pairs if MESH_ID.fullmatch(triple[1])}
    return {
        "same_abstract": table_row(gold, in_mesh),
        "same_sentence": table_row(gold, {triple for triple in in_mesh if pairs[triple].same_sentence}),
        "system": table_row(gold, {triple for triple, pair in pairs.items() if pair.predicted}),
    }
