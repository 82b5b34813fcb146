"""Bytes, packed or not, as a bounded stream of text."""

import gzip
import io
import lzma
import zlib
from collections.abc import Iterator
from typing import BinaryIO, NamedTuple, TextIO

import chardet

from cid_model.formats import limits
from cid_model.formats.problems import Refused

WINDOWS_ENCODING = "cp1252"
_ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", WINDOWS_ENCODING)
_HEAD_BYTES = 1 << 20
_BLOCK = 1 << 18


class Opened(NamedTuple):
    head: str  # The start of the text, for recognising the format.
    text: TextIO  # All of it, with "\n" for every kind of line end.


class _Bounded(io.RawIOBase):
    """Counts what is read, names the cause when unpacking fails, and shows its first bytes in advance."""

    def __init__(self, source: BinaryIO | io.BufferedIOBase, packed: "_Bounded | None" = None) -> None:
        self._source, self._packed = source, packed
        self.count = 0
        self.head = b""
        while len(self.head) < _HEAD_BYTES and (more := self._take(_HEAD_BYTES - len(self.head))):
            self.head += more
        self._unread = io.BytesIO(self.head)

    def _take(self, size: int) -> bytes:
        try:
            data = self._source.read(size)
        except (EOFError, gzip.BadGzipFile, zlib.error, lzma.LZMAError) as error:
            raise Refused("The compressed file is damaged or cut short. Download it again.") from error
        self.count += len(data)
        if self._packed is None:
            check_size(self.count, limits.MAX_FILE_BYTES, "The file")
        elif self.count > max(limits.MAX_RECORD_BYTES, self._packed.count * limits.MAX_PACKING_RATIO):
            raise Refused(f"The file unpacks to over the limit of {limits.MAX_PACKING_RATIO} times its size.")
        else:
            check_size(self.count, limits.MAX_UNPACKED_BYTES, "The unpacked file")
        return data

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: memoryview) -> int:  # type: ignore[override]
        data = self._unread.read(len(buffer)) or self._take(len(buffer))
        buffer[: len(data)] = data
        return len(data)


def check_size(size: int, limit: int, what: str) -> None:
    if size > limit:
        raise Refused(f"{what} is over the limit of {limit // limits.MB:,} MB. Split it.")


def open_text(stream: BinaryIO) -> Opened:
    """The stream need not seek, and stays open. Bytes that don't decode become U+FFFD."""
    if isinstance(stream, io.BufferedReader | io.BufferedRandom) and stream.seekable():
        start = stream.tell()
        check_size(stream.seek(0, io.SEEK_END) - start, limits.MAX_FILE_BYTES, "The file")
        stream.seek(start)
    raw = given = _Bounded(stream)
    for _ in range(2):  # A web server may pack a packed file again.
        if raw.head.startswith(b"\x1f\x8b"):
            raw = _Bounded(gzip.GzipFile(fileobj=io.BufferedReader(raw)), given)
        elif raw.head.startswith(b"\xfd7zXZ\0"):
            raw = _Bounded(lzma.LZMAFile(io.BufferedReader(raw)), given)  # noqa: SIM115
    found = chardet.detect(raw.head, max_bytes=_HEAD_BYTES, include_encodings=_ENCODINGS, compat_names=False)
    if found["encoding"] is None:
        raise Refused(
            f"This is not a text file ({found['mime_type']}). "
            "Unpack an archive, save a spreadsheet as CSV, or paste a document's title and abstract."
        )
    encoding = found["encoding"].replace("ascii", "utf-8")  # The rest of the file may have other letters.
    head = io.TextIOWrapper(io.BytesIO(raw.head), encoding, "replace").read()
    if not head.strip() and len(raw.head) < _HEAD_BYTES:
        raise Refused("The file is empty.")
    return Opened(head, io.TextIOWrapper(io.BufferedReader(raw, 1 << 16), encoding, "replace"))


def lines(text: TextIO) -> Iterator[str]:
    """Lines without their ends. Unlike iterating over the file, one endless line can't fill the memory."""
    window = Window(text)
    while window.extend():
        whole = window.buffer.split("\n")
        window.move_to(len(window.buffer) - len(whole.pop()))
        yield from whole
    if rest := window.buffer[window.position :]:
        yield rest


class Window:
    """The unread part of a stream, held no further than the record at hand needs."""

    def __init__(self, text: TextIO) -> None:
        self._text = text
        self.buffer = ""
        self.position = 0
        self.line = 1

    def extend(self) -> bool:
        """Drop what lies before the position and read on. False at the end of the stream."""
        held = len(self.buffer) - self.position
        check_size(held, limits.MAX_RECORD_BYTES, f"The record on line {self.line:,}")
        more = self._text.read(max(_BLOCK, held // 2))
        if more:
            self.buffer, self.position = self.buffer[self.position :] + more, 0
        return bool(more)

    def move_to(self, position: int) -> None:
        self.line += self.buffer.count("\n", self.position, position)
        self.position = position
