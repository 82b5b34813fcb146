"""Bytes, packed or not, as a bounded stream of text."""

import gzip
import io
import lzma
import zlib
from collections.abc import Iterator
from typing import BinaryIO, TextIO

from cid_model.formats import limits
from cid_model.formats.problems import Refused

HEAD_BYTES = 1 << 20


class _Bounded(io.RawIOBase):
    """Counts what is read, names the cause when unpacking fails, and shows its first bytes in advance."""

    def __init__(self, source: BinaryIO | io.BufferedIOBase, limit: int, what: str) -> None:
        self._source, self._limit, self._what = source, limit, what
        self._count = 0
        self.head = b""
        while len(self.head) < HEAD_BYTES and (more := self._take(HEAD_BYTES - len(self.head))):
            self.head += more
        self._unread = io.BytesIO(self.head)

    def _take(self, size: int) -> bytes:
        try:
            data = self._source.read(size)
        except (EOFError, gzip.BadGzipFile, zlib.error, lzma.LZMAError) as error:
            raise Refused("The compressed file is damaged or cut short. Download it again.") from error
        self._count += len(data)
        if self._count > self._limit:
            raise Refused(f"{self._what} over the limit of {self._limit // limits.MB:,} MB. Split it.")
        return data

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: memoryview) -> int:  # type: ignore[override]
        data = self._unread.read(len(buffer)) or self._take(len(buffer))
        buffer[: len(data)] = data
        return len(data)


def open_text(stream: BinaryIO) -> tuple[str, TextIO]:
    """The start of the text, for recognising it, and all of it. The stream need not seek, and stays open."""
    raw = _Bounded(stream, limits.MAX_FILE_BYTES, "The file is")
    if raw.head.startswith(b"\x1f\x8b"):
        raw = _Bounded(gzip.GzipFile(fileobj=io.BufferedReader(raw)), limits.MAX_UNPACKED_BYTES, "Unpacked")
    elif raw.head.startswith(b"\xfd7zXZ\0"):
        raw = _Bounded(lzma.LZMAFile(io.BufferedReader(raw)), limits.MAX_UNPACKED_BYTES, "Unpacked")
    text = io.TextIOWrapper(io.BufferedReader(raw, 1 << 16), "utf-8-sig", errors="replace")
    return raw.head[:65536].decode("utf-8-sig", "replace"), text


def lines(text: TextIO) -> Iterator[str]:
    """Lines without their ends. Unlike iterating over the file, one endless line can't fill the memory."""
    rest = ""
    while block := text.read(1 << 18):
        *whole, rest = (rest + block).split("\n")
        yield from whole
        if len(rest) > limits.MAX_RECORD_BYTES:
            raise Refused(f"A line is over the limit of {limits.MAX_RECORD_BYTES // limits.MB} MB.")
    if rest:
        yield rest
