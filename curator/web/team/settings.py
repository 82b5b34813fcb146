from django import forms
from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from curator.accounts.access import Action, get_collection, require, signed_in
from curator.accounts.models import Collection
from curator.extraction.deletion import delete_collection
from curator.web.refusals import refusals_on


class SettingsForm(forms.ModelForm[Collection]):
    class Meta:
        model = Collection
        fields = ["name", "queue_order", "double_review_percent", "guidelines"]
        labels = {"double_review_percent": "Blind double review, in percent of articles"}
        widgets = {"guidelines": forms.Textarea({"rows": 8})}
        help_texts = {
            "queue_order": "What “Review next” hands out first. A curator can choose another order.",
            "double_review_percent": "A change applies to the articles that nobody has begun.",
            "guidelines": "Curators open them with one key on the review page.",
        }

    def save_settings(self) -> None:
        # Writing every field could undo an archiving that happened meanwhile.
        self.instance.save(update_fields=self._meta.fields)


class DeleteForm(forms.Form):
    name = forms.CharField(label="Type the collection’s name to confirm")
    decisions = forms.IntegerField(widget=forms.HiddenInput)


def settings(request: HttpRequest, collection_id: int) -> HttpResponse:
    collection, posted = get_collection(request.user, collection_id, Action.OWN), request.method == "POST"
    if posted:
        require(collection, Action.MANAGE)
    # The form writes into its instance, and the page's heading must not show a name that was refused.
    form = SettingsForm(request.POST if posted else None, instance=Collection.objects.get(pk=collection.pk))
    if form.is_valid():
        form.save_settings()
        messages.success(request, "The settings are saved.")
        return redirect("team:settings", collection_id)
    return render(request, "team/settings.html", {"collection": collection, "form": form})


@require_POST
def archive(request: HttpRequest, collection_id: int) -> HttpResponse:
    collection = get_collection(request.user, collection_id, Action.OWN)
    collection.is_archived = "reopen" not in request.POST
    collection.save(update_fields=["is_archived"])
    messages.success(request, f"The collection is {'archived' if collection.is_archived else 'open again'}.")
    return redirect("team:settings", collection_id)


def delete(request: HttpRequest, collection_id: int) -> HttpResponse:
    collection = get_collection(request.user, collection_id, Action.OWN)
    decisions = collection.decisions.count()
    form = DeleteForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        with refusals_on(form):
            if form.cleaned_data["name"].split() != collection.name.split():
                raise ValidationError("That is not this collection’s name. Nothing was deleted.")
            if form.cleaned_data["decisions"] != decisions:
                raise ValidationError(
                    "Someone has made decisions since you opened this page. Check the count."
                )
            delete_collection(collection, signed_in(request.user))
            messages.success(request, f"{collection} is deleted.")
            return redirect("collections")
    context = {
        "collection": collection,
        "tab": "team:settings",
        "form": form,
        "decisions": decisions,
        "articles": collection.articles.count(),
        "snapshots": collection.snapshots.count(),
    }
    return render(request, "team/delete.html", context)
