from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from curator.accounts.access import collections_of, signed_in
from curator.accounts.members import create_collection
from curator.knowledge.releases import active_release
from curator.web.demo import create_demo
from curator.web.refusals import refusals_on
from curator.web.tally import tally


class CollectionForm(forms.Form):
    name = forms.CharField(max_length=200, help_text="A body of work, such as a review or a chemical class.")


def collections(request: HttpRequest) -> HttpResponse:
    user = signed_in(request.user)
    form = CollectionForm(request.POST or None)
    if form.is_valid():
        with refusals_on(form):
            return redirect("imports", create_collection(user, form.cleaned_data["name"]).pk)
    mine = collections_of(user).defer("guidelines").order_by("is_archived", "-pk")
    context = {
        "form": form,
        "collections": [(collection, tally(collection)) for collection in mine],
        "has_demo": any(collection.is_demo for collection in mine),
        "release": active_release(),
    }
    return render(request, "collections/list.html", context)


@require_POST
def demo(request: HttpRequest) -> HttpResponse:
    return redirect("job", create_demo(signed_in(request.user)).pk)
