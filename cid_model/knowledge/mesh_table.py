"""The compact MeSH table: one xz-compressed line a record, in the order of `Record`'s fields."""

import lzma
import re
import unicodedata
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

SHIPPED = Path(__file__).with_name("mesh.tsv.xz")
_WORD = re.compile(r"[^\W_]+")
_GREEK = {
    code: f" {unicodedata.name(chr(code)).split()[-1].lower().replace('lamda', 'lambda')} "
    for code in range(ord("α"), ord("ω") + 1)
}
_PLAIN = _GREEK | dict.fromkeys(range(0x300, 0x370), "")


class Record(NamedTuple):
    id: str
    name: str
    synonyms: tuple[str, ...] = ()
    tree_numbers: tuple[str, ...] = ()  # Descriptors only.
    mapped_to: tuple[str, ...] = ()  # The descriptors that a supplementary concept sits under.
    cas: str = ""
    replaced_by: str = ""

    @property
    def names(self) -> tuple[str, ...]:
        return (self.name, *self.synonyms)


def words(name: str) -> list[str]:
    """Lower-case words without accents or punctuation, with Greek letters spelled out."""
    if not name.isascii():
        name = unicodedata.normalize("NFKD", name).lower().translate(_PLAIN)
    return _WORD.findall(name.lower())


def name_key(name: str) -> str:
    """What two spellings of one name have in common."""
    return "".join(words(name))


def split_list(field: str) -> tuple[str, ...]:
    return tuple(field.split("|")) if field else ()


def read_table(path: Path) -> Iterator[Record]:
    with lzma.open(path, "rt", encoding="utf-8", newline="\n") as lines:
        for line in lines:
            id, name, synonyms, trees, mapped, cas, replaced_by = line.rstrip("\n").split("\t")
            yield Record(
                id, name, split_list(synonyms), split_list(trees), split_list(mapped), cas, replaced_by
            )


def write_table(records: Iterable[Record], path: Path) -> None:
    with lzma.open(path, "wt", encoding="utf-8", newline="\n") as lines:
        for record in records:
            fields = (field if isinstance(field, str) else "|".join(field) for field in record)
            lines.write("\t".join(fields) + "\n")
