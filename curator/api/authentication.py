"""Tokens are the API's only way in, so no browser cookie can be borrowed for a request."""

from rest_framework import authentication
from rest_framework.exceptions import AuthenticationFailed

from curator.accounts.models import User
from curator.accounts.tokens import token_user


class TokenAuthentication(authentication.TokenAuthentication):
    def authenticate_credentials(self, key: str) -> tuple[User, None]:
        user = token_user(key)
        if user is None:
            raise AuthenticationFailed("This token is unknown or has been revoked.")
        return user, None
