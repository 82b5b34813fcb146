"""What an administrator does to accounts."""

from django.conf import settings
from django.contrib.auth.tokens import default_token_generator
from django.core.exceptions import ValidationError
from django.db import transaction
from django.urls import reverse
from django.utils.http import urlsafe_base64_encode

from curator.accounts.members import has_lead, set_role
from curator.accounts.models import Collection, Role, User


def password_reset_link(user: User) -> str:
    """The link works once, for three days."""
    arguments = [urlsafe_base64_encode(str(user.pk).encode()), default_token_generator.make_token(user)]
    return settings.SITE_URL + reverse("password_reset_confirm", args=arguments)


@transaction.atomic
def deactivate(user: User, by: User) -> None:
    """Shut the user out and keep their history. `by` takes over the collections that only they led."""
    if user == by:
        raise ValidationError("You can't deactivate your own account.")
    user.is_active = False
    user.save(update_fields=["is_active"])
    user.tokens.all().delete()
    for collection in Collection.objects.filter(memberships__user=user, memberships__role=Role.LEAD):
        if not has_lead(collection):
            set_role(collection, by, Role.LEAD)


def reactivate(user: User) -> None:
    user.is_active = True
    user.save(update_fields=["is_active"])


def set_administrator(user: User, is_administrator: bool, by: User) -> None:
    if user == by:
        raise ValidationError("Ask another administrator to change your own rights.")
    user.is_superuser = user.is_staff = is_administrator
    user.save(update_fields=["is_superuser", "is_staff"])
