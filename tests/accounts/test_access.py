import pytest
from django.contrib.auth.models import AnonymousUser
from django.core.exceptions import PermissionDenied
from django.http import Http404

from curator.accounts.access import Action, collections_of, get_collection, get_within, may
from curator.accounts.models import Collection, Membership


@pytest.mark.parametrize(
    ("who", "archived", "allowed"),
    [
        ("lead", False, set(Action)),
        ("lead", True, {Action.READ, Action.OWN}),
        ("curator1", False, {Action.READ, Action.CURATE}),
        ("curator1", True, {Action.READ}),
        ("viewer", False, {Action.READ}),
        ("viewer", True, {Action.READ}),
    ],
)
def test_what_each_role_may_do(request, collection, who, archived, allowed):
    Collection.objects.update(is_archived=archived)
    user = request.getfixturevalue(who)
    seen = get_collection(user, collection.pk)
    assert {action for action in Action if may(seen, action)} == allowed
    for action in set(Action) - allowed:
        with pytest.raises(PermissionDenied):
            get_collection(user, collection.pk, action)


@pytest.mark.parametrize("who", ["stranger", "administrator"])
def test_a_collection_does_not_exist_for_outsiders(request, collection, who):
    user = request.getfixturevalue(who)
    assert not collections_of(user).exists()
    with pytest.raises(Http404):
        get_collection(user, collection.pk)
    with pytest.raises(Http404):
        get_within(user, Membership.objects.all(), collection.memberships.get().pk)


def test_a_visitor_is_refused(collection):
    with pytest.raises(PermissionDenied):
        get_collection(AnonymousUser(), collection.pk)


def test_a_row_comes_with_the_askers_own_role_in_one_query(
    collection, lead, viewer, django_assert_num_queries
):
    pk = lead.memberships.get().pk
    with django_assert_num_queries(1):
        assert get_within(viewer, Membership.objects.all(), pk).collection.role == "viewer"
    with pytest.raises(PermissionDenied, match="Viewers"):
        get_within(viewer, Membership.objects.all(), pk, Action.CURATE)
