"""`cid-curator`: manage.py under its installed name."""

import os

from django.core.management import execute_from_command_line


def main() -> None:
    os.umask(0o077)  # The database is private even in a data folder that others can enter.
    execute_from_command_line()
