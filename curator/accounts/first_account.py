"""The link that creates the first administrator. It works only while there is no account."""

from django.db import transaction
from django.utils.crypto import constant_time_compare, salted_hmac

from curator.accounts.models import User
from curator.errors import Conflict


def first_account_key() -> str | None:
    if User.objects.exists():
        return None
    return salted_hmac("first account", "", algorithm="sha256").hexdigest()[:32]


def is_first_account_key(key: str) -> bool:
    expected = first_account_key()
    return expected is not None and constant_time_compare(key, expected)


@transaction.atomic
def create_first_account(key: str, user: User) -> User:
    """Save `user`, as a form's `save(commit=False)` returns it, as the administrator."""
    if not is_first_account_key(key):
        raise Conflict("This link has been used. Sign in instead.")
    user.is_superuser = user.is_staff = True
    user.save()
    return user
