"""The administrator's list of accounts."""

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST, require_safe

from curator.accounts import people
from curator.accounts.access import require_administrator, signed_in
from curator.accounts.models import User
from curator.review.assignments import take_back
from curator.web.refusals import refusals_as_messages


def _page(request: HttpRequest, **context: object) -> HttpResponse:
    accounts = User.objects.annotate(collections=Count("memberships")).order_by("-is_active", "username")
    return render(request, "team/users.html", {"accounts": accounts, **context})


@require_safe
def users(request: HttpRequest) -> HttpResponse:
    require_administrator(request.user)
    return _page(request)


@require_POST
def change(request: HttpRequest, user_id: int) -> HttpResponse:
    require_administrator(request.user)
    account, me = get_object_or_404(User, pk=user_id), signed_in(request.user)
    with refusals_as_messages(request), transaction.atomic():
        match request.POST.get("action"):
            case "reset":
                return _page(request, reset_for=account, link=people.password_reset_link(account))
            case "deactivate":
                people.deactivate(account, me)
                take_back(account)
                messages.success(request, f"{account} can no longer sign in. Their history stays.")
            case "reactivate":
                people.reactivate(account)
                messages.success(request, f"{account} can sign in again.")
            case "promote" | "demote" as action:
                people.set_administrator(account, action == "promote", me)
                messages.success(
                    request,
                    f"{account} is {'now' if account.is_superuser else 'no longer'} an administrator.",
                )
            case _:
                raise ValidationError("Choose an action from the menu.")
    return redirect("team:users")
