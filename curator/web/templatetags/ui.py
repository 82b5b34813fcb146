"""Small pieces of the visual language that every template may use."""

from urllib.parse import quote

from django import template
from django.template import RequestContext
from django.urls import reverse
from django.utils.html import format_html

from curator.accounts import access
from curator.accounts.models import Collection
from curator.jobs.models import State as JobState
from curator.review.models import State

register = template.Library()

ICONS = {
    "alert": "M12 4 2.5 20h19zM12 10v4.5M12 17.3v.2",
    "arrow": "M4 12h16M14 6l6 6-6 6",
    "book": "M12 6c-2-1.5-5-2-8-2v14c3 0 6 .5 8 2 2-1.5 5-2 8-2V4c-3 0-6 .5-8 2v14",
    "check": "m5 12.5 4.5 4.5L19 7",
    "cross": "M6 6l12 12M18 6 6 18",
    "download": "M12 4v11M7 10.5l5 5 5-5M4 20h16",
    "external": "M8 16 17 7M9 7h8v8",
    "key": "M11 13a4.2 4.2 0 1 0-6 6 4.2 4.2 0 0 0 6-6l9-9M16.5 7.5l3 3",
    "note": "M4 5h16v11H10l-4 4v-4H4z",
    "plus": "M12 5v14M5 12h14",
    "question": "M8.5 9a3.5 3.5 0 1 1 5.2 3c-1.1.7-1.7 1.3-1.7 2.7M12 18.5v.2",
    "search": "M17 10.5a6.5 6.5 0 1 1-13 0 6.5 6.5 0 0 1 13 0M15.5 15.5 20 20",
    "upload": "M12 16V5M7 9.5l5-5 5 5M4 20h16",
    "user": "M16 8a4 4 0 1 1-8 0 4 4 0 0 1 8 0M4.5 20c1-6.5 14-6.5 15 0",
}
STATES = dict(State.choices) | dict(JobState.choices)
TONES: dict[str, str] = {
    State.STARTED: "info",
    State.SECOND: "violet",
    State.DONE: "good",
    State.NOTHING: "good",
    State.FULL_TEXT: "warn",
    JobState.RUNNING: "info",
    JobState.SUCCEEDED: "good",
    JobState.FAILED: "bad",
    JobState.CANCELLED: "warn",
}


@register.simple_tag
def state_badge(state: str) -> str:
    """An article's state or a job's."""
    return format_html('<span class="badge {}">{}</span>', TONES.get(state, "neutral"), STATES[state])


@register.simple_tag
def icon(name: str) -> str:
    return format_html(
        '<svg class="icon" viewBox="0 0 24 24" aria-hidden="true"><path d="{}"/></svg>', ICONS[name]
    )


@register.simple_tag(takes_context=True)
def nav_link(context: RequestContext, label: str, name: str, *args: int, current: str = "") -> str:
    """A link that is marked as current on its own page, or on a page whose `current` names it."""
    url = reverse(name, args=args)
    if name == current or url == context.request.path:
        return format_html('<a href="{}" aria-current="page">{}</a>', url, label)
    return format_html('<a href="{}">{}</a>', url, label)


@register.filter
def may(collection: Collection, action: str) -> bool:
    return access.may(collection, access.Action(action))


@register.filter
def percent(share: float | None) -> str:
    """A model is never certain, so only exactly 0 and 1 read as 0% and 100%."""
    if share is None:
        return "–"
    if 0 < share < 0.005:
        return "<1%"
    return ">99%" if 0.995 <= share < 1 else f"{share:.0%}"


@register.filter
def pubmed_url(pmid: int) -> str:
    return f"https://pubmed.ncbi.nlm.nih.gov/{pmid}/"


@register.filter
def ctd_chemical_url(concept: str) -> str:
    return f"https://ctdbase.org/detail.go?type=chem&acc={quote(concept)}"


@register.filter
def ctd_disease_url(concept: str) -> str:
    database, _, accession = concept.rpartition(":")
    return f"https://ctdbase.org/detail.go?type=disease&db={quote(database or 'MESH')}&acc={quote(accession)}"


@register.filter
def vocabulary_url(concept: str) -> str:
    if concept.startswith("OMIM:"):
        return f"https://omim.org/entry/{quote(concept.removeprefix('OMIM:'))}"
    return f"https://meshb.nlm.nih.gov/record/ui?ui={quote(concept)}"
