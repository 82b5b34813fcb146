import tempfile
from pathlib import Path
from typing import Any

import requests
from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.management.base import BaseCommand, CommandError, CommandParser
from tqdm import tqdm

from cid_model.knowledge.mesh_xml import MeshFileError, build_table
from curator.extraction.ctd import after_switch
from curator.knowledge.vocabulary import adopt_table, current_mesh


class Command(BaseCommand):
    help = "Update the MeSH vocabulary from NLM's XML. Without files, download them from NLM."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("descriptors", nargs="?", type=Path, help="descYEAR.xml or .gz")
        parser.add_argument("supplementary", nargs="?", type=Path, help="suppYEAR.xml or .gz")
        parser.add_argument("--year", type=int, default=settings.MESH_YEAR, help="the release to download")

    def handle(
        self, *args: Any, descriptors: Path | None, supplementary: Path | None, year: int, **_: Any
    ) -> None:
        if descriptors and not supplementary:
            raise CommandError("Give both files, the descriptors first, or neither.")
        with tempfile.TemporaryDirectory(dir=settings.DATA_DIR) as scratch:
            table = Path(scratch) / "mesh.tsv.xz"
            try:
                summary = build_table(
                    descriptors or _download(Path(scratch) / f"desc{year}.gz"),
                    supplementary or _download(Path(scratch) / f"supp{year}.gz"),
                    table,
                    current_mesh(),
                )
                adopt_table(table)
            except (MeshFileError, OSError, ValidationError) as error:
                raise CommandError(f"{error}\nThe vocabulary is unchanged.") from error
        list(after_switch())
        self.stdout.write(
            f"Loaded {summary.descriptors:,} descriptors and {summary.supplementary:,} other concepts. "
            "Rescore a collection from its page to use them for its predictions."
        )


def _download(target: Path) -> Path:
    with requests.get(f"{settings.MESH_BASE_URL}/{target.name}", stream=True, timeout=60) as reply:
        reply.raise_for_status()
        size = int(reply.headers.get("Content-Length", 0)) or None
        with (
            target.open("wb") as file,
            tqdm(desc=target.name, total=size, unit="B", unit_scale=True, disable=None) as bar,
        ):
            for block in reply.iter_content(1 << 20):
                bar.update(file.write(block))
    return target
