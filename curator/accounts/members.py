"""Collections and who belongs to them. Every collection keeps an active lead."""

from django.core.exceptions import ValidationError
from django.db import transaction

from curator.accounts.models import Collection, Membership, Role, User


@transaction.atomic
def create_collection(user: User, name: str, **fields: object) -> Collection:
    collection = Collection(name=name.strip(), **fields)
    collection.full_clean()
    collection.save()
    Membership.objects.create(collection=collection, user=user, role=Role.LEAD)
    collection.role = Role.LEAD
    return collection


@transaction.atomic
def set_role(collection: Collection, user: User, role: str) -> None:
    """Add the user to the collection, or change their role in it."""
    Membership.objects.update_or_create(collection=collection, user=user, defaults={"role": Role(role)})
    _require_lead(collection)


@transaction.atomic
def remove_member(collection: Collection, user: User) -> None:
    collection.memberships.filter(user=user).delete()
    _require_lead(collection)


def has_lead(collection: Collection) -> bool:
    # The lock makes two leads who step down at once take turns, so that the second is refused.
    Collection.objects.select_for_update(no_key=True).get(pk=collection.pk)
    return collection.memberships.filter(role=Role.LEAD, user__is_active=True).exists()


def _require_lead(collection: Collection) -> None:
    if not has_lead(collection):
        raise ValidationError("A collection needs a lead. Make someone else a lead first.")
