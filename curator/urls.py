from pathlib import Path

from django.urls import URLPattern, URLResolver, include, path

from curator.health import healthz

urlpatterns: list[URLPattern | URLResolver] = [path("healthz", healthz, name="healthz")]
for prefix, module in [("api/", "api.urls"), ("", "web.urls"), ("", "web.team.urls")]:
    if (Path(__file__).parent / f"{module.replace('.', '/')}.py").exists():
        urlpatterns.append(path(prefix, include(f"curator.{module}")))
