from django.urls import include, path

from curator.health import healthz

urlpatterns = [
    path("healthz", healthz, name="healthz"),
    path("api/", include("curator.api.urls")),
    path("", include("curator.web.urls")),
]
