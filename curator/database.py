"""Everything that differs between PostgreSQL and SQLite: bulk writes and text search."""

import csv
import io
import json
import re
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import chain, islice
from typing import Any, TypeVar

from django.db import connection, transaction
from django.db.models import Field, JSONField, Model
from django.db.models.expressions import RawSQL
from django.utils import timezone

T = TypeVar("T")
Row = Sequence[Any]
SQLITE_PARAMETERS = 30_000
SHORTEST_PREFIX = 3  # A shorter one would match most of the index.

_to_json = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"), check_circular=False).encode
_UNSTORABLE = re.compile("[\0\ud800-\udfff]")


def storable(text: str) -> str:
    """Replace, one for one, the characters that a database refuses."""
    return _UNSTORABLE.sub("\ufffd", text)


def batched(items: Iterable[T], size: int) -> Iterator[list[T]]:
    """`itertools.batched`, which Python 3.11 lacks."""
    rest = iter(items)
    while batch := list(islice(rest, size)):
        yield batch


def _postgres() -> bool:
    return connection.vendor == "postgresql"


def _fields(model: type[Model], names: Sequence[str]) -> list["Field[Any, Any]"]:
    by_name = {field.attname: field for field in model._meta.concrete_fields}
    return [by_name[name] for name in names]


def _columns(fields: Sequence["Field[Any, Any]"]) -> str:
    return ", ".join(f'"{field.column}"' for field in fields)


def _batches(rows: Sequence[Row]) -> Iterator[tuple[str, list[Any]]]:
    """VALUES lists with their parameters."""
    width = len(rows[0])
    size, placeholders = SQLITE_PARAMETERS // width, f"({','.join(['%s'] * width)})"
    for batch in batched(rows, size):
        yield ",".join([placeholders] * len(batch)), list(chain.from_iterable(batch))


def insert_rows(model: type[Model], names: Sequence[str], rows: Sequence[Row], /, **shared: Any) -> None:
    """Like `bulk_create` from tuples, several times faster. Other fields take `shared` or their defaults."""
    if not rows:
        return
    given = _fields(model, names)
    others = [f for f in model._meta.concrete_fields if f not in given and not f.primary_key]
    defaults = [timezone.now() if getattr(f, "auto_now_add", False) else f.get_default() for f in others]
    rest = [
        _to_json(value) if isinstance(field, JSONField) else field.get_db_prep_save(value, connection)
        for field, default in zip(others, defaults, strict=True)
        for value in [shared.get(field.attname, default)]
    ]
    full = [[*row, *rest] for row in rows]
    for index, field in enumerate(given):
        if isinstance(field, JSONField):
            for row in full:
                row[index] = _to_json(row[index])
    target = f"{model._meta.db_table} ({_columns(given + others)})"
    with connection.cursor() as cursor, connection.wrap_database_errors:
        if _postgres():
            buffer = io.StringIO()
            csv.writer(buffer, quoting=csv.QUOTE_NONNUMERIC).writerows(full)
            nullable = _columns([field for field in given + others if field.null])
            options = f"FORMAT csv, FORCE_NULL ({nullable})" if nullable else "FORMAT csv"
            buffer.seek(0)
            cursor.copy_expert(f"COPY {target} FROM STDIN ({options})", buffer, 1 << 18)
        else:
            for values, parameters in _batches(full):
                cursor.execute(f"INSERT INTO {target} VALUES {values}", parameters)


def update_rows(model: type[Model], names: Sequence[str], rows: Sequence[Row]) -> None:
    """Like `bulk_update`, without its CASE for every cell. Each row is a key, then the named fields."""
    if not rows:
        return
    fields, table = _fields(model, names), model._meta.db_table
    assignments = ", ".join(
        f'"{field.column}" = new.column{number}' + (f"::{field.db_type(connection)}" if _postgres() else "")
        for number, field in enumerate(fields, 2)
    )
    is_json = [False, *(isinstance(field, JSONField) for field in fields)]
    rows = [[_to_json(v) if encode else v for v, encode in zip(row, is_json, strict=True)] for row in rows]
    with connection.cursor() as cursor:
        for values, parameters in _batches(rows):
            cursor.execute(
                f"UPDATE {table} SET {assignments} FROM (VALUES {values}) new WHERE {table}.id = new.column1",
                parameters,
            )


def reserve_ids(model: type[Model], count: int) -> Sequence[int]:
    """Ascending keys for rows that this transaction is about to insert."""
    table = model._meta.db_table
    with connection.cursor() as cursor:
        if _postgres():
            cursor.execute(
                "SELECT array_agg(nextval(name::regclass))"
                " FROM pg_get_serial_sequence(%s, 'id') name, generate_series(1, %s)",
                [table, count],
            )
            return cursor.fetchone()[0] or []
        # The transaction holds SQLite's one write lock, so nobody else can take these.
        cursor.execute("SELECT coalesce(max(seq), 0) + 1 FROM sqlite_sequence WHERE name = %s", [table])
        first = cursor.fetchone()[0]
        return range(first, first + count)


@contextmanager
def snapshot() -> Iterator[None]:
    """A transaction that sees the whole database as of one moment, and holds up no writer."""
    if connection.in_atomic_block:
        yield
        return
    with connection.cursor() as cursor:
        # Not `atomic`, which on SQLite would take the write lock.
        cursor.execute("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY" if _postgres() else "BEGIN DEFERRED")
        try:
            yield
        finally:
            cursor.execute("ROLLBACK")


def let_others_write() -> None:
    """Call between transactions that come back to back: SQLite's waiting writers poll, and don't queue."""
    if not _postgres():
        time.sleep(0.05)


def limit_idle_transactions(seconds: int) -> None:
    """Otherwise a worker whose host froze or vanished in a transaction would keep its locks for hours."""
    if _postgres():
        with connection.cursor() as cursor:
            cursor.execute("SET idle_in_transaction_session_timeout = %s", [1000 * seconds])


def refresh_statistics(*models: type[Model]) -> None:
    """After a bulk load, the planner would otherwise take these tables for as small as they were."""
    if _postgres():
        with connection.cursor() as cursor:
            cursor.execute(f"ANALYZE (SKIP_LOCKED) {', '.join(model._meta.db_table for model in models)}")


# An article's text never changes, so its words are indexed once, in a table that its updates leave alone.
# Both databases split at anything but letters and digits, so that they find the same articles.
_SEARCH_INDEX = {
    "postgresql": [
        "ALTER TABLE corpus_article SET (toast_tuple_target = 8160)",
        "CREATE TABLE corpus_search (id bigint PRIMARY KEY, words tsvector NOT NULL)",
        "ALTER TABLE corpus_search SET (toast_tuple_target = 8160)",
        "CREATE INDEX corpus_search_words ON corpus_search USING gin (words)",
        """CREATE FUNCTION corpus_search_sync() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
            IF TG_OP = 'INSERT' THEN
                INSERT INTO corpus_search SELECT id, corpus_words(title || ' ' || abstract) FROM changed;
            ELSIF TG_OP = 'DELETE' THEN DELETE FROM corpus_search WHERE id IN (SELECT id FROM changed);
            ELSE TRUNCATE corpus_search;
            END IF;
            RETURN NULL;
        END $$""",
        """CREATE FUNCTION corpus_words(text) RETURNS tsvector LANGUAGE sql IMMUTABLE AS $$
            SELECT strip(to_tsvector('simple',
                replace(replace(replace(replace($1, '-', ' '), '/', ' '), '.', ' '), '<', ' ')))
        $$""",
        """CREATE TRIGGER corpus_search_insert AFTER INSERT ON corpus_article
            REFERENCING NEW TABLE AS changed EXECUTE FUNCTION corpus_search_sync()""",
        """CREATE TRIGGER corpus_search_delete AFTER DELETE ON corpus_article
            REFERENCING OLD TABLE AS changed EXECUTE FUNCTION corpus_search_sync()""",
        """CREATE TRIGGER corpus_search_empty AFTER TRUNCATE ON corpus_article
            EXECUTE FUNCTION corpus_search_sync()""",
    ],
    "sqlite": [
        """CREATE VIRTUAL TABLE IF NOT EXISTS corpus_search USING fts5(
            title, abstract, content='', detail=none, columnsize=0,
            tokenize='unicode61 remove_diacritics 0')""",
        """CREATE TRIGGER IF NOT EXISTS corpus_search_insert AFTER INSERT ON corpus_article BEGIN
            INSERT INTO corpus_search (rowid, title, abstract) VALUES (new.id, new.title, new.abstract);
        END""",
        """CREATE TRIGGER IF NOT EXISTS corpus_search_delete AFTER DELETE ON corpus_article BEGIN
            INSERT INTO corpus_search (corpus_search, rowid, title, abstract)
            VALUES ('delete', old.id, old.title, old.abstract);
        END""",
    ],
}


def ensure_search_index(**_: object) -> None:
    """Runs after every `migrate` rather than in one, because SQLite drops a table's triggers to alter it."""
    tables = connection.introspection.table_names()
    if "corpus_article" not in tables or (_postgres() and "corpus_search" in tables):
        return
    with transaction.atomic(), connection.cursor() as cursor:
        for statement in _SEARCH_INDEX[connection.vendor]:
            cursor.execute(statement)


def articles_with_words(words: Sequence[str]) -> RawSQL:
    """The keys of the articles that have a word beginning with each of these lower-case alphanumerics."""
    if _postgres():
        query = " & ".join(f"'{word}'" + ":*" * (len(word) >= SHORTEST_PREFIX) for word in words)
        return RawSQL("SELECT id FROM corpus_search WHERE words @@ %s::tsquery", [query])
    query = " ".join(f'"{word}"' + "*" * (len(word) >= SHORTEST_PREFIX) for word in words)
    return RawSQL("SELECT rowid FROM corpus_search WHERE corpus_search MATCH %s", [query])
