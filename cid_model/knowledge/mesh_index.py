"""Unpack a MeSH table, once, into an SQLite file that any number of processes can read."""

import atexit
import hashlib
import os
import shutil
import sqlite3
import tempfile
from collections.abc import Iterable
from contextlib import closing
from pathlib import Path

from filelock import FileLock

from cid_model.documents import CHEMICAL, DISEASE
from cid_model.knowledge.mesh_table import Record, read_table, words

VERSION = 3  # Raise it when the schema or `words` changes, so that old indexes aren't used.
SCHEMA = """
PRAGMA journal_mode = OFF;
PRAGMA synchronous = OFF;
CREATE TABLE concepts (id TEXT PRIMARY KEY, name, type, cas, replaced_by) WITHOUT ROWID;
CREATE TABLE trees (number TEXT PRIMARY KEY, id) WITHOUT ROWID;
CREATE TABLE mappings (id, descriptor, PRIMARY KEY (id, descriptor)) WITHOUT ROWID;
CREATE TEMP TABLE unsorted (key, name, words, id, type, preferred);
"""
# Names are numbered best first, so a search can stop at its first hits instead of ranking them all.
FINISH = """
CREATE TEMP TABLE sorted AS SELECT * FROM unsorted ORDER BY type, id LIKE 'C%', length(name), name;
CREATE TABLE names AS SELECT key, name, id, type, preferred FROM sorted ORDER BY rowid;
CREATE VIRTUAL TABLE search USING fts5(words, content='', detail=none, columnsize=0, prefix='1 2 3');
INSERT INTO search (rowid, words) SELECT rowid, words FROM sorted;
CREATE TABLE types AS SELECT type, min(rowid) AS first, max(rowid) AS last FROM names GROUP BY type;
CREATE TABLE newest AS SELECT max(id) AS id FROM concepts GROUP BY length(id), substr(id, 1, 1);
CREATE INDEX names_by_key ON names (key);
CREATE INDEX trees_by_id ON trees (id);
CREATE INDEX names_by_id ON names (id);
CREATE INDEX mappings_by_descriptor ON mappings (descriptor);
"""


def index_for(table: Path) -> Path:
    """The table's index in the user's cache folder, built now if it isn't there."""
    with table.open("rb") as stream:
        digest = hashlib.file_digest(stream, "sha256").hexdigest()[:16]
    index = _cache_folder() / f"mesh-{VERSION}-{digest}.sqlite3"
    if not index.exists():
        with FileLock(index.with_suffix(".lock")):
            if not index.exists():
                partial = index.with_suffix(".partial")
                partial.unlink(missing_ok=True)
                _build(table, partial)
                with partial.open("rb+") as stream:
                    os.fsync(stream.fileno())
                partial.replace(index)
    return index


def _cache_folder() -> Path:
    try:
        folder = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "cid-curator"
        folder.mkdir(parents=True, exist_ok=True)
        if os.access(folder, os.W_OK):
            return folder
    except (OSError, RuntimeError):
        pass
    # Service accounts often have no home to write to.
    folder, owner = Path(tempfile.mkdtemp(prefix="cid-curator-")), os.getpid()

    @atexit.register
    def remove() -> None:
        if os.getpid() == owner:  # Not a forked child.
            shutil.rmtree(folder, ignore_errors=True)

    return folder


def _type(tree_numbers: Iterable[str]) -> str:
    branches = {number[:3] for number in tree_numbers}
    if any(branch.startswith("C") or branch == "F03" for branch in branches):
        return DISEASE
    return CHEMICAL if any(branch.startswith("D") for branch in branches) else ""


def _build(table: Path, index: Path) -> None:
    trees: dict[str, tuple[str, ...]] = {}
    with closing(sqlite3.connect(index)) as database:
        database.executescript(SCHEMA)
        for record in read_table(table):  # Descriptors come first.
            if record.tree_numbers:
                trees[record.id] = record.tree_numbers
            above = (number for id in record.mapped_to for number in trees.get(id, ()))
            _insert(database, record, _type(record.tree_numbers or above))
        database.executescript(FINISH)
        database.commit()


def _insert(database: sqlite3.Connection, record: Record, type: str) -> None:
    id = record.id
    database.execute(
        "INSERT INTO concepts VALUES (?, ?, ?, ?, ?)", (id, record.name, type, record.cas, record.replaced_by)
    )
    if record.replaced_by:
        return
    for number in record.tree_numbers:
        database.execute("INSERT OR IGNORE INTO trees VALUES (?, ?)", (number, id))
    for descriptor in record.mapped_to:
        database.execute("INSERT OR IGNORE INTO mappings VALUES (?, ?)", (id, descriptor))
    if type or record.tree_numbers:
        for name in record.names:
            parts = words(name)
            row = ("".join(parts), name, " ".join(parts), id, type, name == record.name)
            database.execute("INSERT INTO unsorted VALUES (?, ?, ?, ?, ?, ?)", row)
