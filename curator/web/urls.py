from django.contrib.auth.views import LogoutView
from django.urls import include, path

from curator.web.views import (
    accounts,
    articles,
    collections,
    ctd,
    decisions,
    edits,
    imports,
    jobs,
    review,
    status,
)

in_collection = [
    path("", articles.articles, name="articles"),
    path("imports/", imports.imports, name="imports"),
    path("imports/files/", imports.files, name="import_files"),
    path("imports/text/", imports.text, name="import_text"),
    path("imports/pmids/", imports.pmids, name="import_pmids"),
    path("imports/search/", imports.search, name="import_search"),
    path("rescore/", imports.rescore_collection, name="rescore"),
    path("next/", review.next_article, name="next_article"),
    path("next/none/", review.queue_empty, name="queue_empty"),
]
in_article = [
    path("", review.review, name="review"),
    path("step/", review.step, name="step"),
    path("heartbeat/", review.heartbeat, name="heartbeat"),
    path("scores/", review.scores, name="scores"),
    path("mentions/", edits.add_mention, name="add_mention"),
    path("mentions/<int:index>/", edits.change_mention, name="change_mention"),
    path("pairs/", edits.add_pair, name="add_pair"),
    path("pmid/", edits.set_pmid, name="set_pmid"),
]
in_job = [
    path("", jobs.job, name="job"),
    path("progress/", jobs.progress, name="job_progress"),
    path("cancel/", jobs.cancel, name="cancel_job"),
    path("retry/", jobs.retry, name="retry_job"),
]
urlpatterns = [
    path("", collections.collections, name="collections"),
    path("candidates/<int:candidate_id>/decide/", decisions.decide, name="decide"),
    path("articles/<int:article_id>/", include(in_article)),
    path("collections/<int:collection_id>/", include(in_collection)),
    path("jobs/<int:job_id>/", include(in_job)),
    path("concepts/", edits.concepts, name="concepts"),
    path("demo/", collections.demo, name="demo"),
    path("ctd/", ctd.ctd, name="ctd"),
    path("ctd/download/", ctd.download, name="download_ctd"),
    path("ctd/upload/", ctd.upload, name="upload_ctd"),
    path("status/", status.status, name="status"),
    path("welcome/<str:key>/", accounts.first_account, name="first_account"),
    path("sign-in/", accounts.SignIn.as_view(), name="login"),
    path("sign-out/", LogoutView.as_view(), name="logout"),
    path("account/password/", accounts.ChangePassword.as_view(), name="password_change"),
    path("account/reset/", accounts.forgot_password, name="password_reset"),
    path("account/reset/<uidb64>/<token>/", accounts.ResetPassword.as_view(), name="password_reset_confirm"),
    path("account/tokens/", accounts.tokens, name="tokens"),
    path("account/tokens/<int:token_id>/revoke/", accounts.revoke, name="revoke_token"),
    path("", include("curator.web.team.urls")),
]
