from django import forms
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRefresh

from cid_model.formats.limits import MAX_FILE_BYTES
from curator.accounts.access import Action, collections_of, may, require_administrator, signed_in
from curator.extraction.ctd import download_ctd, upload_ctd
from curator.extraction.scoring import stale_articles
from curator.jobs.models import Job
from curator.knowledge.releases import active_release
from curator.web.refusals import cleaned, refusals_as_text


class DownloadForm(forms.Form):
    which = forms.ChoiceField(
        label="Which file",
        initial="curated",
        widget=forms.RadioSelect,
        choices=[
            ("curated", "Curated relations, about 2 MB. All that the model uses."),
            ("full", "With inferred relations, about 160 MB. These are only shown."),
        ],
    )
    agreed = forms.BooleanField(label="I have read the terms and will keep to them")


def ctd(request: HttpRequest) -> HttpResponse:
    mine = [each for each in collections_of(request.user).order_by("name") if may(each, Action.CURATE)]
    context = {
        "release": active_release(),
        "job": Job.objects.filter(kind=Job.Kind.CTD).last() if request.user.is_superuser else None,
        "stale": [(each, count) for each in mine if (count := stale_articles(each))],
        "form": DownloadForm(),
        "limit": MAX_FILE_BYTES,
    }
    return render(request, "site/ctd.html", context)


@require_POST
@refusals_as_text
def download(request: HttpRequest) -> HttpResponse:
    require_administrator(request.user)
    download_ctd(signed_in(request.user), cleaned(DownloadForm(request.POST))["which"])
    return HttpResponseClientRefresh()


@require_POST
@refusals_as_text
def upload(request: HttpRequest) -> HttpResponse:
    require_administrator(request.user)
    files = request.FILES.getlist("file")
    if len(files) != 1:
        raise ValidationError("Choose one CTD file.")
    upload_ctd(signed_in(request.user), files[0])
    return HttpResponseClientRefresh()
