from django.contrib.auth import views as auth
from django.http import HttpResponse
from django.urls import include, path


def soon(request, **kwargs):  # type: ignore[no-untyped-def]
    return HttpResponse(status=501)


urlpatterns = [
    path("", soon, name="collections"),
    path("welcome/<str:token>/", soon, name="first_account"),
    path("sign-in/", auth.LoginView.as_view(template_name="accounts/login.html"), name="login"),
    path("sign-out/", auth.LogoutView.as_view(), name="logout"),
    path("account/password/", soon, name="password_change"),
    path("account/reset/<uidb64>/<token>/", soon, name="password_reset_confirm"),
    path("account/tokens/", soon, name="tokens"),
    path("account/reset/", soon, name="password_reset"),
    path("ctd/", soon, name="ctd"),
    path("status/", soon, name="status"),
    path("collections/<int:collection_id>/", soon, name="articles"),
    path("collections/<int:collection_id>/imports/", soon, name="imports"),
    path("collections/<int:collection_id>/next/", soon, name="next_article"),
    path("jobs/<int:job_id>/", soon, name="job"),
    path("articles/<int:article_id>/", soon, name="review"),
    path("", include("curator.web.team.urls")),
]
