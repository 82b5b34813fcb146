"""Tag and score articles, a chunk at a time, on the model's queue."""

import logging
import time
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from django.conf import settings
from django.db.models import Q

from cid_model.documents import CHEMICAL, DISEASE, Document
from cid_model.formats import Problem, Refused
from cid_model.formats.limits import MAX_PAIRS, excess_pairs
from cid_model.knowledge.mesh import Mesh
from cid_model.relations.candidates import entities
from curator.accounts.models import Collection, User
from curator.corpus.models import Article
from curator.database import batched
from curator.extraction import loaded
from curator.extraction.bundles import active_bundle, current_model
from curator.extraction.predictions import Scored, provenance, store_failure, store_scored
from curator.jobs.control import cancel_open
from curator.jobs.models import OPEN, Chunk, Job, Queue
from curator.jobs.run import Run
from curator.jobs.steps import JobError, step
from curator.jobs.submit import submit
from curator.knowledge.evidence import evidence_for
from curator.knowledge.releases import active_release
from curator.knowledge.vocabulary import current_mesh

UNSCORED = "Some articles could not be scored; the report lists them. All the others are ready for review."

logger = logging.getLogger(__name__)


def rescore(collection: Collection, user: User) -> Job:
    """Score every article again with today's model and knowledge. No decision changes."""
    cancel_open(collection.jobs.filter(kind=Job.Kind.RESCORE))
    return submit(Job.Kind.RESCORE, "Rescore all articles", collection, user, plan_rescoring.chunk())


def stale_articles(collection: Collection) -> int:
    """How many a rescore would bring up to date. None while a job is scoring them anyway."""
    if collection.jobs.filter(state__in=OPEN).exclude(kind=Job.Kind.COMPARE).exists():
        return 0
    current = provenance(current_model().name, active_release(collection))
    # Two ranges rather than "not equal", which no index can answer.
    return collection.articles.filter(Q(scored_with__lt=current) | Q(scored_with__gt=current)).count()


def scoring_chunks(article_ids: Iterable[int]) -> Iterator[Chunk]:
    return map(score.chunk, batched(article_ids, settings.JOB_CHUNK_ARTICLES))


@step()
def plan_rescoring(run: Run) -> None:
    ids = list(run.collection.articles.order_by("pk").values_list("pk", flat=True))
    run.count(total=len(ids))
    run.add(scoring_chunks(ids))


@step(Queue.MODEL)
def score(run: Run, article_ids: list[int]) -> None:
    """Whatever goes wrong in a chunk, it is split until the fault costs one article alone."""
    if run.attempt > 1 and len(article_ids) > 1:
        return _split(run, article_ids)
    mesh = current_mesh()
    articles = list(Article.objects.filter(pk__in=article_ids).order_by("pk"))
    if run.attempt > 2:
        return _fail(run, articles, mesh, "Scoring it failed twice, perhaps for lack of memory.")
    model, evidence = loaded.extractor(active_bundle(), mesh), evidence_for(run.collection)
    started = time.perf_counter()
    try:
        documents = _annotated(articles, mesh)
        if len(documents) > 1 and sum(_pairs(document, mesh) for document in documents) > MAX_PAIRS:
            return _split(run, article_ids)  # So a chunk needs no more memory than the largest article.
        predictions = model.predict(documents, evidence.with_team)
        results = [Scored(*result) for result in zip(articles, documents, predictions, strict=True)]
    except JobError:
        raise
    except Exception as error:
        logger.exception("%s: the model failed on articles %s", run.chunk, article_ids)
        if len(article_ids) > 1:
            return _split(run, article_ids)
        cause = str(error) if isinstance(error, Refused) else f"The model raised {type(error).__name__}."
        return _fail(run, articles, mesh, cause)
    predicted = time.perf_counter()
    run.count(done=len(article_ids))
    with run.commit(last=True):
        store_scored(run.collection, results, model.name, evidence, mesh)
    seconds = predicted - started, time.perf_counter() - predicted
    logger.info("%s scored %d: model %.3f s, storing %.3f s", run.chunk, len(articles), *seconds)
    return None


def _split(run: Run, article_ids: list[int]) -> None:
    run.add(score.chunk([pk]) for pk in article_ids)


def _pairs(document: Document, mesh: Mesh) -> int:
    chemicals, diseases = entities(document, mesh)
    return len(chemicals) * len(diseases)


def for_model(article: Article) -> Document:
    return replace(article.document, id=str(article.paper), relations=())


def _annotated(articles: Sequence[Article], mesh: Mesh) -> list[Document]:
    documents = [for_model(article) for article in articles]
    wanting = [i for i, article in enumerate(articles) if not article.annotated and _lacks_ids(documents[i])]
    if wanting:
        for i, document in zip(
            wanting, loaded.annotator(mesh).annotate([documents[i] for i in wanting]), strict=True
        ):
            if cause := excess_pairs(document):
                raise Refused(cause)
            documents[i] = document
    return documents


def _lacks_ids(document: Document) -> bool:
    """If not, the tagger need not even be loaded."""
    linked = [bool(mention.ids) for mention in document.mentions if mention.type in (CHEMICAL, DISEASE)]
    return not (linked and all(linked))


def _fail(run: Run, articles: Sequence[Article], mesh: Mesh, cause: str) -> None:
    for article in articles:
        message = f"{cause} It can be reviewed, without scores."
        run.report(Problem(None, str(article.pmid or article), message))
    with run.commit():
        store_failure(run.collection, articles, mesh)
    raise JobError(UNSCORED)
