"""A model's output into rows."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from cid_model import predictions as output
from cid_model.documents import Document
from cid_model.knowledge.evidence import MARKER, RELATED, THERAPEUTIC, ArticleEvidence
from cid_model.knowledge.mesh import Mesh
from curator.accounts.models import Collection
from curator.corpus.models import Article, mention_rows
from curator.database import insert_rows, reserve_ids
from curator.extraction.candidates import (
    Row,
    Score,
    Status,
    lock_articles,
    planned_rows,
    status_from,
    store_rows,
)
from curator.extraction.models import Prediction
from curator.knowledge.evidence import Evidence, curated_for
from curator.knowledge.models import Release

COLUMNS = (
    *("id", "candidate_id", "score", "text_score", "therapeutic_score", "probably_treats", "predicted"),
    *("same_sentence", "set_aside_for", "sentences", "attention", "features", "papers", "team_papers"),
)
STATE = ("scored", "scored_version", "scored_with", "scoring_failed")
DIGITS = 6  # Of weights, which are stored as text.


class Scored(NamedTuple):
    article: Article  # As it was when the model read it.
    document: Document  # With whatever the tagger and linker added.
    predictions: list[output.Prediction]


def provenance(model: str, release: Release | None) -> str:
    return f"{model} {release.pk if release else 0}"


def current_status(collection: Collection) -> Status:
    """Ask with the articles locked: a release switched to after that is followed by its own refresh."""
    ctd = curated_for(collection)
    return status_from(ctd.markers if ctd.release else None)


def store_scored(
    collection: Collection, results: Sequence[Scored], model: str, evidence: Evidence, mesh: Mesh
) -> None:
    read = {result.article.pk: result for result in results}
    # An article that was edited meanwhile has a job of its own coming.
    articles = [a for a in lock_articles(read) if a.version == read[a.pk].article.version]
    keys = iter(reserve_ids(Prediction, sum(len(read[article.pk].predictions) for article in articles)))
    scores, by_key, tagged = {}, {}, []
    for article in articles:
        _, document, predictions = read[article.pk]
        if not article.annotated and document.mentions != article.mentions:
            article.mention_rows = mention_rows(document.mentions)
            article.version += 1
            tagged.append(article)
        _mark(article, provenance(model, evidence.ctd.release), failed=False)
        article.annotated = True
        scores[article.pk] = {
            (p.chemical, p.disease): Score(next(keys), p.score, p.predicted) for p in predictions
        }
        by_key.update({scores[article.pk][p.chemical, p.disease].prediction_id: p for p in predictions})
    also = (*STATE, "annotated", *(("mention_rows", "version") if tagged else ()))
    rows = store_rows(articles, planned_rows(articles, mesh, current_status(collection), scores), also)

    views = {
        a.pk: (evidence.ctd.knowledge.for_article(a.paper), evidence.with_team.for_article(a.paper))
        for a in (articles if evidence.with_team is not evidence.ctd.knowledge else ())
    }
    stored = [
        _prediction_row(row, p, _team_papers(row, p, *views[row.article_id], mesh) if views else {})
        for row in rows
        if (p := by_key.get(row.prediction_id))
    ]
    release = evidence.ctd.release
    insert_rows(Prediction, COLUMNS, stored, model=model, release_id=release.pk if release else None)


def store_failure(collection: Collection, failed: Sequence[Article], mesh: Mesh) -> None:
    """The articles still get their candidates, so that they can be reviewed by hand."""
    articles = lock_articles(article.pk for article in failed)
    for article in articles:
        _mark(article, "", failed=True)
    store_rows(articles, planned_rows(articles, mesh, current_status(collection), {}), STATE)


def _mark(article: Article, scored_with: str, failed: bool) -> None:
    article.scored, article.scored_version = True, article.version
    article.scored_with, article.scoring_failed = scored_with, failed


def _team_papers(
    row: Row, fed: output.Prediction, ctd: ArticleEvidence, both: ArticleEvidence, mesh: Mesh
) -> dict[str, int]:
    """How many of the papers that the model was fed are the team's."""
    chemical, disease = row.chemical_mesh, row.disease_mesh
    shares = {
        kind: both.papers(chemical, disease, kind) - ctd.papers(chemical, disease, kind)
        for kind in (MARKER, THERAPEUTIC)
    }
    if RELATED in fed.papers:
        shares[RELATED] = fed.papers[RELATED] - ctd.papers_among(chemical, mesh.relatives(disease), MARKER)
    return {kind: share for kind, share in shares.items() if share > 0 and kind in fed.papers}


def _prediction_row(row: Row, p: output.Prediction, team: dict[str, int]) -> tuple[Any, ...]:
    return (
        row.prediction_id,
        row.id,
        p.score,
        p.text_score,
        p.therapeutic_score,
        p.probably_treats,
        p.predicted,
        p.same_sentence,
        p.set_aside_for or "",
        [(start, end, round(weight, DIGITS)) for start, end, weight in p.sentences],
        {kind: round(weight, DIGITS) for kind, weight in p.attention.items()},
        p.features,
        {kind: left for kind, papers in p.papers.items() if (left := papers - team.get(kind, 0))},
        team,
    )
