"""MeSH names, hierarchy and replaced IDs."""

import json
import os
import re
import sqlite3
import threading
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, cached_property, lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from cid_model.documents import CHEMICAL, DISEASE
from cid_model.knowledge.mesh_index import index_for
from cid_model.knowledge.mesh_table import SHIPPED, name_key, words

MESH_ID = re.compile(r"[CD]\d{6}(\d{3})?", re.ASCII)
ABBREVIATION = re.compile(r".{0,3}|[^a-z]{4,6}|.?[A-Z]{2,5}.?")  # These don't show what an ID means.
SALTS = (
    *("hydrochloride", "dihydrochloride", "hydrobromide", "bromide", "besylate", "mesylate", "fumarate"),
    *("maleate", "succinate", "tartrate", "citrate", "sodium", "calcium"),
)
SEARCH_WORDS = 12
SEARCH_ROWS = 200


class Concept(NamedTuple):
    id: str
    name: str
    type: str  # CHEMICAL, DISEASE, or empty for the rest of MeSH.
    matched: str  # The name or synonym that a search found.
    parents: tuple[str, ...]  # Their names.


class _Facts(NamedTuple):
    name: str
    type: str
    cas: str
    replaced_by: str


class Mesh:
    """A read-only vocabulary, safe across threads and forks. A replaced ID answers as its successor."""

    def __init__(self, table: Path) -> None:
        self.table = table
        self._index = index_for(table)
        self._local = threading.local()
        self._facts = lru_cache(50_000)(self._read_facts)
        self._at = cache(self._read_place)
        self.tree_numbers = lru_cache(50_000)(self._tree_numbers)
        self.parents = lru_cache(50_000)(self._parents)
        self.ancestors = lru_cache(20_000)(self._ancestors)
        self.descendants = lru_cache(32)(self._descendants)
        self.relatives = lru_cache(4_000)(self._relatives)
        self.depth = lru_cache(50_000)(self._depth)

    @classmethod
    def open(cls, path: Path | str) -> "Mesh":
        return cls(Path(path))

    def __contains__(self, id: str) -> bool:
        return self._facts(id) is not None

    def name(self, id: str) -> str | None:
        facts = self._facts(self.current(id))
        return facts.name if facts else None

    def type(self, id: str) -> str:
        """CHEMICAL, DISEASE, or empty for any other ID."""
        facts = self._facts(self.current(id))
        return facts.type if facts else ""

    def cas(self, id: str) -> str:
        found = (self._facts(self.current(id)), self._facts(id))
        return next((facts.cas for facts in found if facts and facts.cas), "")

    def current(self, id: str, names: Iterable[str] = ()) -> str:
        """Today's ID. One that the table lacks is resolved by `names`, if they agree on a concept."""
        if facts := self._facts(id):
            return facts.replaced_by or id
        if not MESH_ID.fullmatch(id) or self._is_newer(id):
            return id
        votes = Counter(
            found
            for name in names
            if not ABBREVIATION.fullmatch(name)
            for found in {*self.named(name, CHEMICAL), *self.named(name, DISEASE)} or self.salts(name)
        )
        return next((found for found, count in votes.items() if 2 * count > votes.total()), id)

    def named(self, name: str, type: str) -> list[str]:
        """The concepts with this name or synonym, whatever its case and punctuation; likeliest first."""
        rows = self._query(
            "SELECT id FROM names WHERE key = ? AND type = ?"
            " ORDER BY lower(name) = lower(?) DESC, id LIKE 'D%' DESC, preferred DESC, id",
            name_key(name),
            type,
            name.encode(errors="replace").decode(),
        )
        return list(dict.fromkeys(id for (id,) in rows))

    def salts(self, name: str) -> list[str]:
        """The descriptors that are a salt of this drug, which is often all that MeSH lists."""
        key = name_key(name)
        if len(key) < 7 or key.endswith(("ate", "ite", "yl")):  # Citrate is not calcium citrate.
            return []
        return [id for id in self.with_keys([key + salt for salt in SALTS], CHEMICAL) if id.startswith("D")]

    def with_keys(self, keys: Sequence[str], type: str) -> list[str]:
        """The concepts that have a name whose `name_key` is among these."""
        sql = "SELECT DISTINCT id FROM names WHERE key IN (SELECT value FROM json_each(?)) AND type = ?"
        return [id for (id,) in self._query(sql, json.dumps(keys), type)]

    def names(self, type: str) -> Iterator[tuple[str, str]]:
        """Every (name or synonym, ID) of one type: descriptors first, and short names first."""
        return self._query("SELECT name, id FROM names WHERE rowid BETWEEN ? AND ?", *self._rows_of(type))

    def synonyms(self, id: str) -> list[str]:
        rows = self._query("SELECT name FROM names WHERE id = ? AND NOT preferred", self.current(id))
        return [name for (name,) in rows]

    def subtree(self, id: str) -> frozenset[str]:
        """The concept and everything under it."""
        return self.descendants(id) | {self.current(id)}

    def search(self, query: str, type: str | None = None, limit: int = 10) -> list[Concept]:
        """Concepts with this ID, or with a name that has words beginning with each of the query's."""
        id = query.strip().upper().removeprefix("MESH:")
        if MESH_ID.fullmatch(id) and id in self:
            concept = self._concept(self.current(id), id)
            return [] if type and concept.type not in (type, "") else [concept]
        parts = words(query)[:SEARCH_WORDS]
        if not parts:
            return []
        # A long word with another after it is taken as finished, since "protein"* alone costs 20 ms.
        terms = [f'"{part}"' + "*" * (len(part) < 7 or part is parts[-1]) for part in parts]
        key, pattern = name_key(query), " ".join(terms)
        rows: list[tuple[str, str, str, bool]] = []
        for kind in [type] if type else [CHEMICAL, DISEASE]:
            rows += self._query(
                "SELECT key, name, id, preferred FROM names WHERE key = ? AND type = ?", key, kind
            )
            rows += self._query(
                "SELECT key, name, id, preferred FROM names WHERE rowid IN"
                " (SELECT rowid FROM search(?) WHERE rowid BETWEEN ? AND ? ORDER BY rowid LIMIT ?)",
                pattern,
                *self._rows_of(kind),
                max(SEARCH_ROWS, 5 * limit),
            )
        rows.sort(
            key=lambda row: (
                row[0] != key,
                row[2][0] == "C",
                not row[0].startswith(key),
                not row[3],
                len(row[1]),
            )
        )
        best: dict[str, str] = {}
        for _, name, id, _ in rows:
            best.setdefault(id, name)
        return [self._concept(id, name) for id, name in list(best.items())[:limit]]

    def _concept(self, id: str, matched: str) -> Concept:
        parents = tuple(self.name(parent) or parent for parent in self.parents(id))
        return Concept(id, self.name(id) or id, self.type(id), matched, parents)

    def _read_facts(self, id: str) -> _Facts | None:
        if not MESH_ID.fullmatch(id):
            return None
        row = self._query("SELECT name, type, cas, replaced_by FROM concepts WHERE id = ?", id).fetchone()
        return _Facts(*row) if row else None

    def _tree_numbers(self, id: str) -> tuple[str, ...]:
        """A descriptor's places in the hierarchy. A supplementary concept has none: see `parents`."""
        if id not in self:
            return ()
        rows = self._query("SELECT number FROM trees WHERE id = ? ORDER BY number", self.current(id))
        return tuple(number for (number,) in rows)

    def _parents(self, id: str) -> tuple[str, ...]:
        if numbers := self.tree_numbers(id):
            above = (self._at(number.rpartition(".")[0]) for number in numbers)
            return tuple(dict.fromkeys(parent for parent in above if parent))
        if id not in self:
            return ()
        rows = self._query("SELECT descriptor FROM mappings WHERE id = ?", self.current(id))
        return tuple(dict.fromkeys(self.current(parent) for (parent,) in rows))

    def _ancestors(self, id: str) -> frozenset[str]:
        """Every more general concept, by tree number; never the concept itself."""
        id = self.current(id)
        found: set[str] = set()
        for descriptor in (id,) if self.tree_numbers(id) else self.parents(id):
            for number in self.tree_numbers(descriptor):
                while number:
                    found.add(self._at(number) or id)
                    number = number.rpartition(".")[0]
        return frozenset(found - {id})

    def _descendants(self, id: str) -> frozenset[str]:
        """Every more specific concept, supplementary ones included; never the concept itself."""
        found: set[str] = set()
        for number in self.tree_numbers(id):
            rows = self._query(
                "SELECT trees.id, mappings.id FROM trees LEFT JOIN mappings ON descriptor = trees.id"
                " WHERE number >= ? AND number < ?",
                number,
                number + "/",  # The character after the dot.
            )
            found.update(below for row in rows for below in row if below)
        return frozenset(found - {self.current(id)})

    def _relatives(self, id: str) -> frozenset[str]:
        """Every more general and every more specific concept."""
        return self.ancestors(id) | self._descendants(id)

    def _depth(self, id: str) -> int:
        """Of the deepest place in the hierarchy; 0 for a concept that has none."""
        return max((number.count(".") + 1 for number in self.tree_numbers(id)), default=0)

    def _is_newer(self, id: str) -> bool:
        """An ID from a later release than ours must not be sent back to the concept that it replaced."""
        return (len(id), id) > self._newest[id[0]]

    @cached_property
    def _newest(self) -> dict[str, tuple[int, str]]:
        newest = {"C": (0, ""), "D": (0, "")}
        rows = self._query("SELECT id FROM newest ORDER BY length(id)")
        return newest | {id[0]: (len(id), id) for (id,) in rows}

    def _read_place(self, number: str) -> str:
        return next((id for (id,) in self._query("SELECT id FROM trees WHERE number = ?", number)), "")

    def _rows_of(self, type: str) -> tuple[int, int]:
        return self._query("SELECT first, last FROM types WHERE type = ?", type).fetchone() or (0, 0)

    def _query(self, sql: str, *parameters: Any) -> sqlite3.Cursor:
        local = self._local
        if getattr(local, "pid", None) != os.getpid():
            if not self._index.exists():  # Caches get emptied.
                self._index = index_for(self.table)
            local.connection = sqlite3.connect(f"{self._index.absolute().as_uri()}?immutable=1", uri=True)
            local.pid = os.getpid()
        connection: sqlite3.Connection = local.connection
        return connection.execute(sql, parameters)


@cache
def shipped_mesh() -> Mesh:
    return Mesh(SHIPPED)
