from django import forms
from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth import views as auth
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.forms import UserCreationForm
from django.contrib.messages.views import SuccessMessageMixin
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse_lazy
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from curator.accounts.access import signed_in
from curator.accounts.first_account import create_first_account, is_first_account_key
from curator.accounts.models import User
from curator.accounts.tokens import create_token, revoke_token
from curator.web.refusals import refusals_on


class AccountForm(UserCreationForm[User]):
    class Meta(UserCreationForm.Meta):
        model = User
        help_texts = {"username": ""}


class TokenForm(forms.Form):
    name = forms.CharField(label="What the new token is for", max_length=100)


class SignIn(auth.LoginView):
    template_name = "accounts/login.html"
    extra_context = {"has_accounts": lambda: User.objects.exists()}


class ChangePassword(SuccessMessageMixin[forms.Form], auth.PasswordChangeView):
    template_name = "accounts/password_change.html"
    success_url = reverse_lazy("collections")
    success_message = "Your password is changed, and your other sessions are signed out."


class ResetPassword(SuccessMessageMixin[forms.Form], auth.PasswordResetConfirmView):
    template_name = "accounts/password_reset_confirm.html"
    success_url = reverse_lazy("login")
    success_message = "Your password is set. Sign in with it."


@login_not_required
def forgot_password(request: HttpRequest) -> HttpResponse:
    return render(request, "accounts/password_reset.html")


@login_not_required
def first_account(request: HttpRequest, key: str) -> HttpResponse:
    if not is_first_account_key(key):
        return render(request, "accounts/first_account.html", status=404)
    form = AccountForm(request.POST or None)
    if form.is_valid():
        with refusals_on(form):
            user = create_first_account(key, form.save(commit=False))
            login(request, user, backend="django.contrib.auth.backends.ModelBackend")
            return redirect("collections")
    return render(request, "accounts/first_account.html", {"form": form})


@never_cache
def tokens(request: HttpRequest) -> HttpResponse:
    user = signed_in(request.user)
    form, secret = TokenForm(request.POST or None), None
    if form.is_valid():
        # Shown in this reply rather than after a redirect, which would store it in a session or a cookie.
        secret, form = create_token(user, form.cleaned_data["name"]), TokenForm()
    context = {"form": form, "secret": secret, "tokens": user.tokens.order_by("-pk")}
    return render(request, "accounts/tokens.html", context)


@require_POST
def revoke(request: HttpRequest, token_id: int) -> HttpResponse:
    revoke_token(signed_in(request.user), token_id)
    messages.success(request, "The token is revoked.")
    return redirect("tokens")
