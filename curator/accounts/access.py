"""The one access rule. Pages, the API and downloads fetch through it.

A stranger to a collection gets 404, so that its existence stays private. A member whose role falls
short gets 403.
"""

from enum import Enum
from functools import reduce
from typing import Any, TypeVar, cast

from django.contrib.auth.models import AnonymousUser
from django.core.exceptions import PermissionDenied
from django.db.models import F, Model, QuerySet
from django.shortcuts import get_object_or_404

from curator.accounts.models import Collection, Role, User

M = TypeVar("M", bound=Model)
Visitor = User | AnonymousUser


class Action(Enum):
    READ = "read"  # Pages, lists and downloads.
    CURATE = "curate"  # Decide, fix mentions, upload.
    MANAGE = "manage"  # Assign, adjudicate, change settings.
    OWN = "own"  # Members, archiving and deletion, which an archived collection still allows.


def refusal(collection: Collection, action: Action) -> str | None:
    """Why the user who fetched `collection` may not do this, or None if they may."""
    if action is Action.READ:
        return None
    if action is not Action.CURATE and collection.role != Role.LEAD:
        return "Only a lead of this collection can do that."
    if collection.role == Role.VIEWER:
        return "Viewers can't change this collection. Ask its lead for the curator role."
    if collection.is_archived and action is not Action.OWN:
        return "This collection is archived. A lead can reopen it."
    return None


def may(collection: Collection, action: Action) -> bool:
    return refusal(collection, action) is None


def require(collection: Collection, action: Action) -> None:
    if reason := refusal(collection, action):
        raise PermissionDenied(reason)


def require_administrator(user: Visitor) -> None:
    if not user.is_superuser:
        raise PermissionDenied("Only an administrator can do that.")


def signed_in(user: Visitor) -> User:
    if not user.is_authenticated:
        raise PermissionDenied("Sign in first.")
    return user


def collections_of(user: Visitor) -> QuerySet[Collection]:
    """The user's collections, each with the user's `role`."""
    return Collection.objects.filter(memberships__user=signed_in(user)).annotate(role=F("memberships__role"))  # type: ignore[no-redef]


def get_collection(user: Visitor, pk: int, action: Action = Action.READ) -> Collection:
    collection = get_object_or_404(collections_of(user), pk=pk)
    require(collection, action)
    return collection


def get_within(
    user: Visitor, rows: QuerySet[M], pk: int, action: Action = Action.READ, via: str = "collection"
) -> M:
    """Fetch a row, with the collection that the lookup `via` leads to and the user's role, in one query."""
    visible = rows.filter(**{f"{via}__memberships__user": signed_in(user)}).select_related(via)
    row: Any = get_object_or_404(visible.annotate(member_role=F(f"{via}__memberships__role")), pk=pk)
    collection: Collection = reduce(getattr, via.split("__"), row)
    collection.role = row.member_role
    require(collection, action)
    return cast(M, row)
