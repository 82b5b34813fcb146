from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.exceptions import ValidationError
from django.core.management import BaseCommand, CommandError

from curator.operations.restore import restore


class Command(BaseCommand):
    help = "Read a backup into an empty database, SQLite or PostgreSQL."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)

    def handle(self, file: Path, **options: Any) -> str:
        try:
            restore(file)
        except ValidationError as error:
            raise CommandError(error.message) from error
        except OSError as error:
            raise CommandError(f"Nothing was restored: {error}") from error
        return f"Restored {file}."
