from io import StringIO

import pytest
from django.core.management import CommandError, call_command
from django.utils import timezone

from curator.accounts.first_account import create_first_account, first_account_key, is_first_account_key
from curator.accounts.invitations import accept_invitation, find_invitation, invite
from curator.accounts.members import set_role
from curator.accounts.models import Invitation, Role, Token, User
from curator.accounts.tokens import create_token, revoke_token, token_user
from curator.errors import Conflict


def test_the_first_account_link_works_once(db):
    key = first_account_key()
    assert not is_first_account_key("é" * 32)
    assert create_first_account(key, User(username="lead")).is_superuser
    assert first_account_key() is None
    with pytest.raises(Conflict):
        create_first_account(key, User(username="stranger"))


def test_an_invitation_admits_one_person(collection, lead, stranger):
    key = invite(collection, Role.CURATOR, lead)
    first, second = find_invitation(key), find_invitation(key)
    assert key not in str(Invitation.objects.values().get())
    assert accept_invitation(first, User(username="curator1")).role == Role.CURATOR
    assert find_invitation(key) is None
    with pytest.raises(Conflict):
        accept_invitation(second, stranger)


def test_an_invitation_does_not_demote_a_member(collection, lead):
    assert accept_invitation(find_invitation(invite(collection, Role.VIEWER, lead)), lead).role == Role.LEAD


def test_an_invitation_expires(collection, lead):
    key = invite(collection, Role.CURATOR, lead)
    Invitation.objects.update(expires_at=timezone.now())
    assert find_invitation(key) is None


def test_an_invitation_lapses_with_its_senders_role(collection, lead, curator1):
    key = invite(collection, Role.LEAD, lead)
    set_role(collection, curator1, Role.LEAD)
    set_role(collection, lead, Role.CURATOR)
    assert find_invitation(key) is None


def test_a_token_is_stored_hashed_and_only_its_owner_revokes_it(lead, stranger):
    secret = create_token(lead, "pipeline")
    assert secret[10:] not in str(Token.objects.values().get())
    revoke_token(stranger, Token.objects.get().pk)
    assert token_user(secret) == lead
    assert Token.objects.get().last_used_at
    revoke_token(lead, Token.objects.get().pk)
    assert token_user(secret) is None


def test_create_token_prints_the_token_alone(lead):
    output = StringIO()
    call_command("create_token", "lead", stdout=output)
    assert token_user(output.getvalue().removesuffix("\n")) == lead
    with pytest.raises(CommandError, match="No active account"):
        call_command("create_token", "nobody")
