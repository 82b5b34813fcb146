from django.urls import URLPattern, URLResolver, include, path, re_path
from drf_spectacular.views import SpectacularJSONAPIView

from curator.api import (
    articles,
    candidates,
    collections,
    decisions,
    errors,
    exports,
    imports,
    jobs,
    predictions,
    schema,
)

app_name = "api"

in_collection = [
    path("", collections.OneCollection.as_view()),
    path("imports/", imports.Imports.as_view()),
    path("rescore/", imports.Rescore.as_view()),
    path("jobs/", jobs.Jobs.as_view()),
    path("articles/", articles.Articles.as_view()),
    path("candidates/", candidates.Candidates.as_view()),
    path("predictions/", predictions.Predictions.as_view()),
    path("decisions/", decisions.Decisions.as_view()),
    path("export/", exports.Export.as_view()),
    path("held/", exports.HeldBack.as_view()),
    path("snapshots/", exports.Snapshots.as_view()),
]
version_1: list[URLPattern | URLResolver] = [
    path("collections/", collections.Collections.as_view()),
    path("collections/<int:collection_id>/", include(in_collection)),
    path("pubmed/count/", imports.PubMedCount.as_view()),
    path("jobs/<int:job_id>/", jobs.OneJob.as_view()),
    path("jobs/<int:job_id>/report/", jobs.Report.as_view()),
    path("jobs/<int:job_id>/cancel/", jobs.Cancel.as_view()),
    path("jobs/<int:job_id>/retry/", jobs.Retry.as_view()),
    path("articles/<int:article_id>/", articles.OneArticle.as_view()),
    path("candidates/<int:candidate_id>/", candidates.OneCandidate.as_view()),
    path("candidates/<int:candidate_id>/decisions/", decisions.CandidateDecisions.as_view()),
    path("candidates/<int:candidate_id>/undo/", decisions.UndoDecision.as_view()),
    path("snapshots/<int:snapshot_id>/file/", exports.SnapshotFile.as_view()),
    re_path("", errors.unknown_path),
]
urlpatterns = [
    path("v1/", include(version_1)),
    path("schema/", SpectacularJSONAPIView.as_view(), name="schema"),
    path("docs/", schema.reference, name="docs"),
]
