from argparse import ArgumentParser
from typing import Any

from django.core.management import BaseCommand, CommandError

from curator.accounts.models import User
from curator.accounts.tokens import create_token


class Command(BaseCommand):
    help = "Print a new API token for a user."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("username")

    def handle(self, username: str, **options: Any) -> str:
        user = User.objects.filter(username=username, is_active=True).first()
        if user is None:
            raise CommandError(f"No active account is named {username!r}.")
        return create_token(user, "command line")
