"""CSV and TSV as programs and spreadsheets write them."""

import csv
import re
from collections import deque
from collections.abc import Callable, Iterator
from itertools import islice
from typing import NamedTuple, TextIO

from cid_model.formats.problems import Problem
from cid_model.formats.streams import lines

_DELIMITERS = "\t,;|"
_HEADER_LINES = 100  # Titles and comments may stand above the header.
_MAX_ROW_LINES = 200
_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r]")


class Header(NamedTuple):
    line: int
    delimiter: str
    names: list[str]  # In lower case, with letters and digits only.


def find_header(head: str, is_header: Callable[[list[str]], bool]) -> Header | None:
    for number, line in enumerate(head.split("\n", _HEADER_LINES)[:_HEADER_LINES], 1):
        for delimiter in _DELIMITERS:
            if delimiter in line[:5000]:
                names = column_names(next(csv.reader([line[:5000]], delimiter=delimiter)))
                if is_header(names):
                    return Header(number, delimiter, names)
    return None


def column_names(cells: list[str]) -> list[str]:
    return [re.sub(r"[\W_]", "", cell.lower()) for cell in cells]


def rows(text: TextIO, header: Header, cells_span_lines: bool) -> Iterator[tuple[int, list[str]] | Problem]:
    """The rows below the header, each with its line. A stray quote costs at most its own row."""
    delimiter = header.delimiter
    source = islice(enumerate(lines(text), 1), header.line, None)
    ahead: deque[tuple[int, str]] = deque()  # Lines that were read to find the end of a quoted cell.

    def from_line(first: str) -> Iterator[str]:
        yield first + "\n"
        for index in range(_MAX_ROW_LINES if cells_span_lines else 0):
            if index == len(ahead):
                ahead.extend(islice(source, 1))
            if index < len(ahead):
                yield ahead[index][1] + "\n"

    while entry := (ahead.popleft() if ahead else next(source, None)):
        number, line = entry
        if '"' not in line:
            yield number, line.split(delimiter)
            continue
        reader = csv.reader(from_line(line), delimiter=delimiter, strict=True, skipinitialspace=True)
        try:
            cells = next(reader)
            if reader.line_num > 1 and delimiter == "\t" and any(cell.count("\t") > 1 for cell in cells):
                raise csv.Error("it swallows the next row")
        except csv.Error as error:
            if delimiter == "\t":  # Most programs write TSV without quoting, so the quote is text.
                yield number, line.split(delimiter)
            else:
                yield Problem(
                    number, "", f"The row is left out: a quote is astray or a cell too long ({error})."
                )
        else:
            for _ in range(reader.line_num - 1):
                ahead.popleft()
            yield number, cells


def defused(cell: str) -> str:
    """A cell that a spreadsheet shows as text rather than running it as a formula."""
    return "'" + cell if _FORMULA.match(cell) else cell
