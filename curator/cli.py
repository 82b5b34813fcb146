"""`cid-curator`: manage.py under its installed name."""

import os
import sys

import django
from django.core.management import call_command, execute_from_command_line
from django.db import OperationalError, connection

# What a user may well run before the first `serve`.
NEED_TABLES = {"createsuperuser", "create_token", "load_ctd", "load_mesh"}


def main() -> None:
    os.umask(0o077)  # The database is private even in a data folder that others can enter.
    try:
        if NEED_TABLES.intersection(sys.argv[1:2]):
            _create_tables_if_none()
        execute_from_command_line()
    except OperationalError as error:
        if "--traceback" in sys.argv:
            raise
        sys.exit(f"The database can't be used. Check DATABASE_URL and CURATOR_DATA_DIR.\n{error}".strip())


def _create_tables_if_none() -> None:
    django.setup()
    if not connection.introspection.table_names():
        call_command("migrate", verbosity=0, interactive=False)
