"""Bring articles' candidates into step with their mentions, with CTD and with new predictions.

This is the only code that writes candidates' and articles' scores. It never deletes a candidate, and
never touches the fields that `review` writes. Callers hold the articles' locks.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from operator import attrgetter
from typing import NamedTuple

from cid_model.documents import RelationType
from cid_model.knowledge.mesh import Mesh
from cid_model.relations.candidates import Entity, entities
from curator.corpus.models import Article
from curator.database import insert_rows, reserve_ids, update_rows
from curator.extraction.models import Candidate
from curator.knowledge.models import CtdStatus, TeamRelation
from curator.knowledge.status import Pair, ctd_status
from curator.knowledge.team import rekey

FIGURES = ("predicted_count", "new_count", "expected_new", "top_score", "uncertainty")
Status = Callable[[Article, Pair], str]


class End(NamedTuple):
    """A candidate's chemical or disease."""

    mesh: str
    name: str
    found: bool


class Row(NamedTuple):
    """A candidate's fields. A model instance for each would cost more than storing it."""

    id: int
    article_id: int
    chemical_id: str
    disease_id: str
    chemical_mesh: str
    chemical_name: str
    chemical_found: bool
    disease_mesh: str
    disease_name: str
    disease_found: bool
    file_relation: str
    file_score: float | None
    ctd_status: str
    prediction_id: int | None
    score: float | None
    predicted: bool

    @property
    def chemical(self) -> End:
        return End(self.chemical_mesh, self.chemical_name, self.chemical_found)

    @property
    def disease(self) -> End:
        return End(self.disease_mesh, self.disease_name, self.disease_found)


class Score(NamedTuple):
    prediction_id: int | None = None
    score: float | None = None
    predicted: bool = False


def lock_articles(ids: Iterable[int]) -> list[Article]:
    """In the order of their keys, as every writer takes them."""
    return list(Article.objects.select_for_update(no_key=True).filter(pk__in=ids).order_by("pk"))


def as_given(concept: str, among: Sequence[Entity], mesh: Mesh) -> str:
    """The article's own ID for a concept, so that an old ID and its successor don't make two candidates."""
    if any(entity.id == concept for entity in among):
        return concept
    current = mesh.current(concept)
    return next((entity.id for entity in among if entity.current == current), concept)


def planned_rows(
    articles: Sequence[Article],
    mesh: Mesh,
    status: Status,
    scores: Mapping[int, Mapping[Pair, Score]],
    extra: Sequence[Pair] = (),
) -> list[tuple[Row | None, Row]]:
    """Each candidate as it is and as it should be. One that is yet to be stored has the key 0."""
    stored: defaultdict[int, dict[Pair, Row]] = defaultdict(dict)
    for values in Candidate.objects.filter(article__in=articles).values_list(*Row._fields):
        row = Row(*values)
        stored[row.article_id][row.chemical_id, row.disease_id] = row
    planned = []
    for article in articles:
        old, document = stored[article.pk], article.document
        chemicals, diseases = entities(document, mesh)
        chemical_ends, disease_ends = _ends(chemicals, mesh), _ends(diseases, mesh)
        claims = {
            (as_given(claim.chemical, chemicals, mesh), as_given(claim.disease, diseases, mesh)): claim
            for claim in sorted(document.relations, key=lambda claim: claim.type == RelationType.CID)
        }
        pairs = [(chemical, disease) for chemical in chemical_ends for disease in disease_ends]
        for pair in dict.fromkeys([*pairs, *claims, *old, *extra]):
            was, claim = old.get(pair), claims.get(pair)
            chemical = chemical_ends.get(pair[0]) or _absent(pair[0], was and was.chemical, mesh)
            disease = disease_ends.get(pair[1]) or _absent(pair[1], was and was.disease, mesh)
            score = Score()
            if article.pk in scores:
                score = scores[article.pk].get(pair, score)
            elif was and chemical.found and disease.found:
                score = Score(was.prediction_id, was.score, was.predicted)
            claimed = (claim.type.value, claim.score) if claim else ("", None)
            known = status(article, (chemical.mesh, disease.mesh))
            row = Row._make(
                (was.id if was else 0, article.pk, *pair, *chemical, *disease, *claimed, known, *score)
            )
            planned.append((was, row))
    return planned


def store_rows(
    articles: Sequence[Article], planned: Sequence[tuple[Row | None, Row]], also: Sequence[str] = ()
) -> list[Row]:
    """Write what has changed. `also` names fields of the articles that the caller has set."""
    if not articles:
        return []
    keys = iter(reserve_ids(Candidate, sum(was is None for was, _ in planned)))
    rows = [row if was else Row(next(keys), *row[1:]) for was, row in planned]
    new = [row for (was, _), row in zip(planned, rows, strict=True) if was is None]
    changed = [(was, row) for was, row in planned if was and was != row]
    insert_rows(Candidate, Row._fields, new, collection_id=articles[0].collection_id)
    update_rows(Candidate, Row._fields[4:], [(row.id, *row[4:]) for _, row in changed])
    _follow_new_ids({article.pk: article for article in articles}, changed)

    by_article = defaultdict(list)
    for row in rows:
        by_article[row.article_id].append(row)
    figures = attrgetter(*FIGURES)
    dirty = []
    for article in articles:
        before = figures(article)
        sum_up(article, by_article[article.pk])
        if also or figures(article) != before:
            dirty.append(article)
    update_rows(Article, [*FIGURES, *also], list(map(attrgetter("pk", *FIGURES, *also), dirty)))
    return rows


def _ends(found: Sequence[Entity], mesh: Mesh) -> dict[str, End]:
    return {e.id: End(e.current, mesh.name(e.current) or e.mentions[0].text, True) for e in found}


def _absent(concept: str, before: End | None, mesh: Mesh) -> End:
    """It keeps what its mentions showed about it while it had some."""
    concept, name = (before.mesh, before.name) if before else (concept, concept)
    return End(mesh.current(concept), mesh.name(concept) or name, False)


def _follow_new_ids(articles: Mapping[int, Article], changed: Sequence[tuple[Row, Row]]) -> None:
    for was, row in changed:
        if (was.chemical_mesh, was.disease_mesh) != (row.chemical_mesh, row.disease_mesh):
            article = articles[row.article_id]
            accepted = TeamRelation.objects.filter(
                collection=article.collection_id,
                paper=article.paper,
                chemical=was.chemical_mesh,
                disease=was.disease_mesh,
            )
            rekey(accepted, chemical=row.chemical_mesh, disease=row.disease_mesh)


def sum_up(article: Article, rows: Sequence[Row]) -> None:
    """Without CTD, every pair counts as new."""
    scores = [row.score or 0.0 for row in rows]
    new = [row for row in rows if row.ctd_status in ("", CtdStatus.NEW)]
    article.predicted_count = sum(row.predicted for row in rows)
    article.new_count = sum(row.predicted for row in new)
    article.expected_new = sum((row.score or 0.0 for row in new), 0.0)
    article.top_score = max(scores, default=0.0)
    article.uncertainty = max((2 * min(score, 1 - score) for score in scores), default=0.0)


def status_from(markers: Mapping[Pair, tuple[int, ...]] | None) -> Status:
    """`markers` is None without CTD."""
    return lambda article, pair: "" if markers is None else ctd_status(markers.get(pair), article.paper).value
