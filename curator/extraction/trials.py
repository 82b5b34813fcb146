"""Score articles with any model, for comparison, without changing what curators see."""

from collections.abc import Iterable

from django.conf import settings
from django.core.exceptions import ValidationError

from curator.accounts.models import Collection, User
from curator.database import batched, insert_rows
from curator.extraction import loaded
from curator.extraction.bundles import shipped_model
from curator.extraction.models import Bundle, Candidate, TrialScore
from curator.extraction.scoring import for_model
from curator.jobs.models import Job, Queue
from curator.jobs.run import Run
from curator.jobs.steps import step
from curator.jobs.submit import submit
from curator.knowledge.evidence import evidence_for
from curator.knowledge.vocabulary import current_mesh


def start_trial(collection: Collection, user: User, bundle: Bundle | None, article_ids: Iterable[int]) -> Job:
    """The job's `trial_scores` will cover these articles' candidates. No bundle means the shipped model."""
    ids = sorted(set(article_ids))
    if not ids:
        raise ValidationError("There are no articles to compare the models on.")
    name = bundle.name if bundle else shipped_model().name
    first = plan.chunk(bundle.pk if bundle else None, ids)
    return submit(Job.Kind.COMPARE, name, collection, user, first, total=len(ids))


@step()
def plan(run: Run, bundle_id: int | None, article_ids: list[int]) -> None:
    run.add(score.chunk(bundle_id, ids) for ids in batched(article_ids, settings.JOB_CHUNK_ARTICLES))


@step(Queue.MODEL)
def score(run: Run, bundle_id: int | None, article_ids: list[int]) -> None:
    model = loaded.extractor(Bundle.objects.get(pk=bundle_id) if bundle_id else None, current_mesh())
    articles = list(run.collection.articles.filter(pk__in=article_ids))
    candidates = Candidate.objects.filter(article__in=articles)
    keys = {row[1:]: row[0] for row in candidates.values_list("pk", "article", "chemical_id", "disease_id")}
    results = model.predict([for_model(a) for a in articles], evidence_for(run.collection).with_team)
    rows = [
        (key, p.score, p.predicted)
        for article, predictions in zip(articles, results, strict=True)
        for p in predictions
        if (key := keys.get((article.pk, p.chemical, p.disease)))
    ]
    run.count(done=len(article_ids))
    with run.commit(last=True):
        insert_rows(TrialScore, ("candidate_id", "score", "predicted"), rows, job_id=run.job.pk)
