"""Download one of CTD's chemical-disease files."""

from collections.abc import Callable
from typing import BinaryIO

import requests

from cid_model.formats import Refused, limits
from cid_model.formats.streams import check_size

CTD_URL = "https://ctdbase.org/reports"
CURATED = "CTD_curated_chemicals_diseases"
FULL = "CTD_chemicals_diseases"

_TIMEOUT_SECONDS = (10, 60)  # To connect, and between bytes.
_ADVICE = "download it in a browser and upload it"


def download_ctd(
    destination: BinaryIO,
    name: str = CURATED,
    base_url: str = CTD_URL,
    progress: Callable[[int, int | None], object] | None = None,
) -> None:
    """Write the gzipped TSV as it comes. `progress` gets the bytes so far, and the total if that is known."""
    try:
        url = f"{base_url.rstrip('/')}/{name}.tsv.gz"
        with requests.get(url, stream=True, timeout=_TIMEOUT_SECONDS) as reply:
            if reply.status_code != requests.codes.ok:
                raise Refused(f"CTD answered {reply.status_code} for {name}; {_ADVICE}.")
            length = reply.headers.get("Content-Length", "")
            done, total = 0, int(length) if length.isdecimal() else None
            for block in reply.iter_content(1 << 18):
                if not done and block.lstrip(b"\xef\xbb\xbf \t\r\n").startswith(
                    b"<"
                ):  # A captcha has status 200.
                    raise Refused(f"This is a web page, not a CTD file; {_ADVICE}.")
                done += len(block)
                check_size(max(done, total or 0), limits.MAX_FILE_BYTES, "The download")
                destination.write(block)
                if progress:
                    progress(done, total)
    except requests.RequestException as error:
        raise Refused(f"CTD can't be reached, or the download of {name} broke off; {_ADVICE}.") from error
