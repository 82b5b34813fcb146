"""Links that admit one person to a collection, with or without an account."""

import secrets
from datetime import timedelta

from django.db import transaction
from django.db.models import F, QuerySet
from django.utils import timezone

from curator.accounts.models import Collection, Invitation, Membership, Role, User
from curator.accounts.tokens import digest
from curator.errors import Conflict

LIFETIME = timedelta(days=7)


def invite(collection: Collection, role: str, by: User, label: str = "") -> str:
    """Return the link's key, which can't be recovered later."""
    key = secrets.token_urlsafe(32)
    collection.invitations.create(
        role=Role(role), label=label, digest=digest(key), created_by=by, expires_at=timezone.now() + LIFETIME
    )
    return key


def open_invitations() -> QuerySet[Invitation]:
    """An invitation lapses when it expires, or when its sender no longer leads the collection."""
    return Invitation.objects.filter(
        expires_at__gt=timezone.now(),
        created_by__is_active=True,
        collection__memberships__user=F("created_by"),
        collection__memberships__role=Role.LEAD,
    )


def find_invitation(key: str) -> Invitation | None:
    return open_invitations().select_related("collection").filter(digest=digest(key)).first()


@transaction.atomic
def accept_invitation(invitation: Invitation, user: User) -> Membership:
    """Admit `user`, who is saved first if new. A member keeps the role that they have."""
    deleted, _ = Invitation.objects.filter(pk=invitation.pk).delete()
    if not deleted:
        raise Conflict("This invitation has been used. Ask for a new one.")
    if user.pk is None:
        user.save()
    membership, _ = Membership.objects.get_or_create(
        collection=invitation.collection, user=user, defaults={"role": invitation.role}
    )
    return membership
