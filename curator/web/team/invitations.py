from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.forms import UserCreationForm
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from curator.accounts.invitations import accept_invitation, find_invitation
from curator.accounts.models import User
from curator.web.refusals import refusals_as_messages


class SignUpForm(UserCreationForm[User]):
    class Meta:
        model = User
        fields = ["username"]
        help_texts = {"username": "Your team sees it beside your decisions."}


@login_not_required
def join(request: HttpRequest, key: str) -> HttpResponse:
    invitation = find_invitation(key)
    if invitation is None:
        return render(request, "team/join.html", status=404)
    posted, known = request.method == "POST", request.user.is_authenticated
    form = SignUpForm(request.POST if posted and not known else None)
    form.fields["password1"].help_text = "At least 8 characters, and not a common password."
    form.fields["password2"].help_text = ""
    if posted and (known or form.is_valid()):
        with refusals_as_messages(request):
            user = request.user if isinstance(request.user, User) else form.save(commit=False)
            membership = accept_invitation(invitation, user)
            if not known:
                login(request, user, backend="django.contrib.auth.backends.ModelBackend")
            messages.success(request, f"You are a {membership.role} of this collection.")
            return redirect("articles", invitation.collection_id)
    return render(request, "team/join.html", {"invitation": invitation, "form": form})
