from django.apps import AppConfig
from django.db.models.signals import post_migrate

from curator.database import ensure_search_index


class CorpusConfig(AppConfig):
    name = "curator.corpus"

    def ready(self) -> None:
        post_migrate.connect(ensure_search_index, sender=self)
