import pytest
from django.core.exceptions import ValidationError

from curator.accounts.access import get_collection
from curator.accounts.members import remove_member, set_role
from curator.accounts.models import Role
from curator.accounts.people import deactivate, reactivate
from curator.accounts.tokens import create_token, token_user


def test_the_last_lead_cannot_leave(collection, lead, curator1):
    with pytest.raises(ValidationError, match="needs a lead"):
        remove_member(collection, lead)
    with pytest.raises(ValidationError, match="needs a lead"):
        set_role(collection, lead, Role.VIEWER)
    assert get_collection(lead, collection.pk).role == Role.LEAD
    set_role(collection, curator1, Role.LEAD)
    remove_member(collection, lead)
    assert not lead.memberships.exists()


def test_deactivation_ends_sessions_and_tokens_and_leaves_a_lead(client, collection, lead, administrator):
    token = create_token(lead, "pipeline")
    client.force_login(lead)
    deactivate(lead, by=administrator)
    assert client.get("/").status_code == 302
    assert get_collection(administrator, collection.pk).role == Role.LEAD
    reactivate(lead)
    assert token_user(token) is None
    assert get_collection(lead, collection.pk).role == Role.LEAD


def test_an_administrator_cannot_shut_themselves_out(administrator):
    with pytest.raises(ValidationError):
        deactivate(administrator, by=administrator)
