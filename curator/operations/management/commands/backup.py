from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.utils import timezone

from curator.operations.backup import back_up


class Command(BaseCommand):
    help = (
        "Write the database and the stored files to one zip file, and print its path. The site can stay up."
    )

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, nargs="?", help="default: cid-curator-DATE-TIME.zip")

    def handle(self, file: Path | None, **options: Any) -> str:
        executor = MigrationExecutor(connection)
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            raise CommandError(
                "The database is empty or from another version. Check CURATOR_DATA_DIR and DATABASE_URL."
            )
        path = file or Path()
        if path.is_dir():
            path /= f"cid-curator-{timezone.localtime():%Y%m%d-%H%M%S}.zip"
        if path.resolve().is_relative_to(settings.MEDIA_ROOT):
            raise CommandError(f"A backup can't go in {settings.MEDIA_ROOT}, which it copies.")
        try:
            back_up(path)
        except OSError as error:
            raise CommandError(f"Can't write {path}: {error}") from error
        return str(path)
