from django import forms
from django.conf import settings
from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe

from curator.accounts import invitations
from curator.accounts.access import Action, get_collection, signed_in
from curator.accounts.members import remove_member, set_role
from curator.accounts.models import Collection, Role
from curator.review.assignments import take_back
from curator.web.refusals import cleaned, refusals_as_messages


class RoleForm(forms.Form):
    role = forms.ChoiceField(choices=Role.choices, initial=Role.CURATOR)


class InviteForm(RoleForm):
    label = forms.CharField(label="Whom it is for", max_length=200, required=False)
    field_order = ["label", "role"]


def _page(request: HttpRequest, collection: Collection, form: InviteForm, link: str = "") -> HttpResponse:
    context = {
        "collection": collection,
        "tab": "team:members",
        "memberships": collection.memberships.select_related("user").order_by("role", "user__username"),
        "roles": Role.choices,
        "invitations": invitations.open_invitations().filter(collection=collection).order_by("-pk"),
        "form": form,
        "link": link,
    }
    return render(request, "team/members.html", context)


@require_safe
def members(request: HttpRequest, collection_id: int) -> HttpResponse:
    return _page(request, get_collection(request.user, collection_id), InviteForm())


@require_POST
def invite(request: HttpRequest, collection_id: int) -> HttpResponse:
    """The link is in this reply alone: only its hash is stored."""
    collection, form = get_collection(request.user, collection_id, Action.OWN), InviteForm(request.POST)
    if not form.is_valid():
        return _page(request, collection, form)
    key = invitations.invite(collection, by=signed_in(request.user), **form.cleaned_data)
    return _page(request, collection, InviteForm(), settings.SITE_URL + reverse("team:join", args=[key]))


@require_POST
def withdraw(request: HttpRequest, collection_id: int, invitation_id: int) -> HttpResponse:
    collection = get_collection(request.user, collection_id, Action.OWN)
    collection.invitations.filter(pk=invitation_id).delete()
    messages.success(request, "The invitation no longer works.")
    return redirect("team:members", collection_id)


@require_POST
def change(request: HttpRequest, collection_id: int, user_id: int) -> HttpResponse:
    collection = get_collection(request.user, collection_id, Action.OWN)
    member = get_object_or_404(collection.memberships, user=user_id).user
    with refusals_as_messages(request), transaction.atomic():
        role = None if "remove" in request.POST else cleaned(RoleForm(request.POST))["role"]
        if role:
            set_role(collection, member, role)
        else:
            remove_member(collection, member)
        if role in (None, Role.VIEWER):
            take_back(member, collection)
        messages.success(
            request, f"{member} is now a {role}." if role else f"{member} is out. Their decisions stay."
        )
        if role is None and member == request.user:
            return redirect("collections")
    return redirect("team:members", collection_id)
