"""Fetching the BioCreative V CDR corpus (Li et al. 2016) from NCBI."""

import io
import zipfile
import zlib
from pathlib import Path, PurePosixPath

import requests

from cid_model.documents import Document
from cid_model.formats import Refused, read

CDR_URL = "https://ftp.ncbi.nlm.nih.gov/pub/lu/BC5CDR/CDR_Data.zip"
SPLITS = {
    "CDR_TrainingSet.PubTator.txt": "train",
    "CDR_DevelopmentSet.PubTator.txt": "dev",
    "CDR_TestSet.PubTator.txt": "test",
}
MAX_BYTES = 100_000_000  # For the archive and for each file in it; a split is about 1 MB.


def download_cdr(target: Path, url: str = CDR_URL) -> list[Path]:
    """Write `target`/cdr/{train,dev,test}.pubtator, once all three have arrived whole."""
    splits = _unpack(_fetch(url), url)
    folder = target / "cdr"
    folder.mkdir(parents=True, exist_ok=True)
    written = []
    for split, content in splits.items():
        partial = folder / f"{split}.partial"
        partial.write_bytes(content)
        written.append(partial.replace(partial.with_suffix(".pubtator")))
    return written


def _fetch(url: str) -> io.BytesIO:
    archive = io.BytesIO()
    try:
        with requests.get(url, stream=True, timeout=60) as response:
            response.raise_for_status()
            for chunk in response.iter_content(1 << 16):
                archive.write(chunk)
                if archive.tell() > MAX_BYTES:
                    raise Refused(f"{url} is far larger than the CDR corpus.")
    except requests.RequestException as error:
        raise Refused(f"Could not download {url}: {error}") from error
    return archive


def _unpack(archive: io.BytesIO, url: str) -> dict[str, bytes]:
    splits = {}
    try:
        with zipfile.ZipFile(archive) as files:
            members = {PurePosixPath(member.filename).name: member for member in files.infolist()}
            for name, split in SPLITS.items():
                if name not in members or members[name].file_size > MAX_BYTES:
                    raise Refused(f"The archive at {url} has no usable {name}.")
                splits[split] = files.read(members[name])
                if not any(isinstance(d, Document) and d.relations for d in read(io.BytesIO(splits[split]))):
                    raise Refused(f"{name} at {url} has no labelled articles.")
    except (zipfile.BadZipFile, zlib.error) as error:
        raise Refused(f"{url} did not give a whole zip archive. Try again later.") from error
    return splits
