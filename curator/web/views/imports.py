"""The ways into a collection: files, pasted text, PMIDs and a PubMed search."""

from django import forms
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRedirect

from cid_model.formats import Problem, Record
from cid_model.formats.limits import MAX_FILE_BYTES
from cid_model.formats.plain import pasted
from cid_model.ncbi import SEARCH_LIMIT
from curator.accounts.access import Action, get_collection, signed_in
from curator.corpus.models import LARGEST_PMID
from curator.extraction.fetching import count_query, import_pmids, import_query, parse_pmids
from curator.extraction.imports import import_documents, import_files
from curator.extraction.scoring import rescore, stale_articles
from curator.jobs.models import Job
from curator.web.refusals import cleaned, refusals_as_messages, refusals_as_text

RECENT_JOBS = 30


class TextForm(forms.Form):
    title = forms.CharField()
    abstract = forms.CharField(required=False, widget=forms.Textarea({"rows": 8}))
    pmid = forms.IntegerField(
        label="PMID (optional)",
        required=False,
        min_value=1,
        max_value=LARGEST_PMID,
        widget=forms.TextInput({"inputmode": "numeric"}),
        help_text="Without one, its relations stay out of the CTD export until you give it.",
    )


class PmidsForm(forms.Form):
    pmids = forms.CharField(
        label="PMIDs",
        widget=forms.Textarea({"rows": 6}),
        help_text="Separated by spaces, commas or lines. PubMed links work too.",
    )


class SearchForm(forms.Form):
    query = forms.CharField(
        label="PubMed query",
        widget=forms.Textarea(
            {"rows": 3, "placeholder": "cisplatin AND chemically induced[sh] AND 2024[dp]"}
        ),
        help_text="Written as on PubMed. You see the count before anything is imported.",
    )


FORMS = {"text": TextForm, "pmids": PmidsForm, "search": SearchForm}


def go_to(job: Job) -> HttpResponse:
    return HttpResponseClientRedirect(reverse("job", args=[job.pk]))


def imports(request: HttpRequest, collection_id: int) -> HttpResponse:
    collection = get_collection(request.user, collection_id)
    source = request.GET.get("from", "")
    context = {
        "collection": collection,
        "source": source if source in FORMS else "files",
        "form": FORMS[source]() if source in FORMS else None,
        "limit": MAX_FILE_BYTES,
        "jobs": collection.jobs.exclude(kind=Job.Kind.EDIT)
        .select_related("created_by")
        .order_by("-pk")[:RECENT_JOBS],
        "stale": stale_articles(collection),
    }
    return render(request, "collections/imports.html", context)


@require_POST
@refusals_as_text
def files(request: HttpRequest, collection_id: int) -> HttpResponse:
    collection = get_collection(request.user, collection_id, Action.CURATE)
    return go_to(import_files(collection, signed_in(request.user), request.FILES.getlist("file")))


@require_POST
@refusals_as_text
def text(request: HttpRequest, collection_id: int) -> HttpResponse:
    collection = get_collection(request.user, collection_id, Action.CURATE)
    given = cleaned(TextForm(request.POST))
    read = list(pasted(given["title"], given["abstract"], str(given["pmid"] or "")))
    documents = [item.document for item in read if isinstance(item, Record)]
    if not documents:
        raise ValidationError([item.message for item in read if isinstance(item, Problem)])
    return go_to(import_documents(collection, signed_in(request.user), documents))


@require_POST
@refusals_as_text
def pmids(request: HttpRequest, collection_id: int) -> HttpResponse:
    collection = get_collection(request.user, collection_id, Action.CURATE)
    wanted = parse_pmids(cleaned(PmidsForm(request.POST))["pmids"])
    if "confirmed" in request.POST:
        return go_to(import_pmids(collection, signed_in(request.user), wanted))
    return render(request, "collections/imports.html#count", {"count": len(wanted), "source": "pmids"})


@require_POST
@refusals_as_text
def search(request: HttpRequest, collection_id: int) -> HttpResponse:
    collection = get_collection(request.user, collection_id, Action.CURATE)
    query = cleaned(SearchForm(request.POST))["query"]
    if "confirmed" in request.POST:
        return go_to(import_query(collection, signed_in(request.user), query))
    context = {"count": count_query(query), "source": "search", "most": SEARCH_LIMIT}
    return render(request, "collections/imports.html#count", context)


@require_POST
def rescore_collection(request: HttpRequest, collection_id: int) -> HttpResponse:
    collection = get_collection(request.user, collection_id, Action.CURATE)
    with refusals_as_messages(request):
        return redirect("job", rescore(collection, signed_in(request.user)).pk)
    return redirect("imports", collection.pk)
