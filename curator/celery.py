"""What `celery -A curator worker` runs."""

from curator.jobs.broker import app

app.conf.imports = ["curator.jobs.worker", "curator.extraction.loaded"]

__all__ = ["app"]
