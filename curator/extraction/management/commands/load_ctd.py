from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser
from tqdm import tqdm

from cid_model.formats import Refused
from curator.database import storable
from curator.extraction.ctd import after_switch
from curator.knowledge.loading import read_batches, store_batch
from curator.knowledge.models import Release
from curator.knowledge.releases import abandon, activate, purge_retired


class Command(BaseCommand):
    help = "Load CTD's curated or full chemical-disease file: TSV or CSV, gzipped or not."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path)

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        release = Release.objects.create(name=storable(file.name))
        try:
            self._load(release, file)
            activate(release)
        except (Refused, OSError) as error:
            abandon(release)
            list(purge_retired())
            raise CommandError(error) from error
        list(after_switch())
        self.stdout.write(
            f"Loaded {release.curated_rows:,} curated and {release.inferred_rows:,} inferred rows. "
            "Rescore a collection from its page to use them for its predictions."
        )

    def _load(self, release: Release, file: Path) -> None:
        with (
            file.open("rb") as stream,
            tqdm(total=file.stat().st_size, unit="B", unit_scale=True, disable=None) as bar,
        ):
            for batch in read_batches(stream):
                store_batch(release, batch)
                for problem in batch.problems:
                    self.stderr.write(f"{file.name}, {problem}")
                if stream.seekable():
                    bar.update(stream.tell() - bar.n)
