"""API tokens: shown once, stored as digests, revoked by deletion."""

import hashlib
import secrets
from datetime import timedelta

from django.utils import timezone

from curator.accounts.models import Token, User

# Recording every use would turn each API read into a write.
LAST_USE_PRECISION = timedelta(hours=1)


def digest(secret: str) -> str:
    """A fast hash is enough: these secrets are 256 random bits, not passwords."""
    return hashlib.sha256(secret.encode()).hexdigest()


def create_token(user: User, name: str) -> str:
    """Return the token's text, which can't be recovered later."""
    secret = f"cid_{secrets.token_urlsafe(32)}"
    token = Token(user=user, name=name.strip(), digest=digest(secret), prefix=secret[:10])
    token.full_clean()
    token.save()
    return secret


def revoke_token(user: User, token_id: int) -> None:
    user.tokens.filter(pk=token_id).delete()


def token_user(secret: str) -> User | None:
    token = Token.objects.select_related("user").filter(digest=digest(secret), user__is_active=True).first()
    if token is None:
        return None
    now = timezone.now()
    if token.last_used_at is None or now - token.last_used_at > LAST_USE_PRECISION:
        Token.objects.filter(pk=token.pk).update(last_used_at=now)
    return token.user
