import sys

from django.urls import URLPattern, URLResolver, include, path

from curator.health import healthz

urlpatterns: list[URLPattern | URLResolver] = [path("healthz", healthz, name="healthz")]
for prefix, module in [("api/", "curator.api.urls"), ("", "curator.web.urls")]:
    try:
        urlpatterns.append(path(prefix, include(module)))
    except ImportError as error:
        print(f"{module} is left out: {error}", file=sys.stderr)
