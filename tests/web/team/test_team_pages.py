import re
import shutil
from pathlib import Path

import pytest
from django.urls import reverse

from curator.accounts.members import set_role
from curator.accounts.models import Collection, User
from curator.exports.models import ExportedRelation, Snapshot
from curator.exports.snapshots import take_snapshot
from curator.extraction.bundles import current_model
from curator.jobs.runner import drain
from curator.review.assignments import assign
from curator.review.decisions import decide
from curator.review.models import Decision
from tests.site import PASSWORD
from tests.team import ctd_rows, double_review, pair, read
from tests.word_model import CISPLATIN, KIDNEY, SEIZURES, document, write_bundle

PAIR = {"chemical": CISPLATIN, "disease": KIDNEY}
MARKUP = "<img src=x onerror=alert(1)>"
PAGES = [
    "queue",
    "relations",
    "heat_map",
    "pair",
    "adjudication",
    "dashboard",
    "export",
    "members",
    "settings",
]


@pytest.fixture
def url(client, lead, collection):
    client.force_login(lead)
    return lambda name, *more: reverse(f"team:{name}", args=[collection.pk, *more])


@pytest.fixture
def articles(add_articles):
    return add_articles(*map(document, (1, 2, 3)))


def said(response):
    return " ".join(str(message) for message in response.context["messages"])


def verdict_form(candidate, verdict, seen=0, **more):
    return {"verdict": verdict, "seen": seen, "key": verdict, "version": candidate.article.version, **more}


def test_an_empty_collection_has_every_page(client, url):
    assert {client.get(url(name)).status_code for name in PAGES if name != "pair"} == {200}


def test_markup_stays_text_on_every_page(client, url, collection, lead, curator1, add_articles):
    Collection.objects.update(name=MARKUP, guidelines=MARKUP, double_review_percent=100)
    User.objects.update(first_name=MARKUP)
    first, _ = add_articles(*(document(n, f"{MARKUP} Cisplatin causes kidney injury.") for n in (1, 2)))
    read(lead, pair(first).article, "accept", note=MARKUP)
    read(curator1, pair(first).article, "reject", note=MARKUP)
    client.post(url("invite"), {"role": "viewer", "label": MARKUP})

    pages = [client.get(url(name), PAIR) for name in [*PAGES, "delete"]]
    pages += [client.get(url("relations"), {field: MARKUP}) for field in ("q", "disease", "show", "sort")]
    pages.append(client.get(reverse("team:history", args=[pair(first).pk])))

    assert all("&lt;img" in page.text and "<img src=x" not in page.text for page in pages)


@pytest.mark.parametrize("value", ["\0", "-1", "9" * 30, "x" * 600, "%"])
def test_odd_queries_and_forms_never_crash(client, url, articles, value):
    fields = "q chemical disease show sort page order outcome after before batch since layout curator limit"
    for field in fields.split():
        for name in ("queue", "relations", "heat_map", "pair", "adjudication", "export"):
            assert client.get(url(name), PAIR | {field: value}).status_code in (200, 404), (name, field)
    form = dict.fromkeys([*fields.split(), "pair", "key", "role"], value) | {"verdict": "accept"}
    for name in ("assign", "decide_many", "undo_many", "export", "invite", "delete"):
        assert client.post(url(name), form).status_code in (200, 302), name
    assert not Decision.objects.exists()


@pytest.mark.parametrize(
    ("name", "most"),
    [("queue", 14), ("relations", 10), ("heat_map", 10), ("pair", 10), ("adjudication", 8), ("export", 11)],
)
def test_query_counts_do_not_grow_with_the_rows(
    client, url, lead, curator1, add_articles, django_assert_max_num_queries, name, most
):
    for article in add_articles(*map(document, range(1, 13))):
        decide(lead, pair(article), "accept")
        decide(curator1, pair(article), "reject")
    with django_assert_max_num_queries(most):
        assert client.get(url(name), PAIR).status_code == 200


def test_a_blind_verdict_is_on_no_page(client, url, collection, curator1, articles):
    double_review(collection)
    read(curator1, articles[0], "reject", reason="negated", note="my secret")
    pages = [client.get(url(name), PAIR).text for name in PAGES]
    pages.append(client.get(reverse("team:history", args=[pair(articles[0]).pk])).text)
    assert not any(sign in page for page in pages for sign in ("my secret", "Rejected 1", "badge reject"))


def test_a_stale_row_shows_what_stands_and_saves_nothing(client, url, lead, articles):
    candidate = pair(articles[0])
    decide(lead, candidate, "reject")
    row = client.post(reverse("team:decide", args=[candidate.pk]), verdict_form(candidate, "accept"))
    assert "Nothing was saved" in row.text
    assert pair(articles[0]).outcome == "rejected"


def test_paging_through_undecided_rows_while_deciding_skips_none(client, url, add_articles):
    add_articles(*map(document, range(1, 26)))
    query = PAIR | {"show": "undecided"}
    first = client.get(url("pair"), query)
    ticked = re.findall(r'name="pair" value="([^"]+)"', first.text)
    client.post(url("decide_many"), {"pair": ticked, "verdict": "accept", "key": "bulk"})

    second = client.get(url("pair"), query | {"after": first.context["page"]["after"]}).context

    assert [case.candidate.article.pmid for case in second["cases"]] == [21, 22, 23, 24, 25]
    back = client.get(url("pair"), PAIR | {"before": second["cases"][0].candidate.pk}).context["cases"]
    assert [case.candidate.outcome for case in back] == ["accepted"] * 20
    history = client.get(reverse("team:history", args=[back[0].candidate.pk]))
    assert "batch=bulk" in history.text


def test_history_tells_the_whole_story_in_order(client, url, lead, curator1, collection, articles):
    candidate = pair(articles[0])
    read(curator1, articles[0], "unsure", note="rats only")
    ruling = verdict_form(candidate, "accept", Decision.objects.get().pk, note="rats count")
    client.post(reverse("team:rule", args=[candidate.pk]), ruling)
    take_snapshot(lead, collection, "ctd-tsv")

    timeline = client.get(reverse("team:history", args=[candidate.pk])).text.partition("timeline")[2]

    steps = [
        "imported",
        "words scored it",
        "rats only",
        "finished the article",
        "ruled",
        "rats count",
        "exported",
    ]
    assert re.search(".*".join(steps), timeline, re.DOTALL)


def test_a_viewer_downloads_an_export_that_is_not_kept(client, url, lead, viewer, articles):
    decide(lead, pair(articles[0]), "accept")
    client.force_login(viewer)
    response = client.post(url("export"), {"layout": "ctd-csv"})
    assert (len(ctd_rows(b"".join(response.streaming_content))), Snapshot.objects.count()) == (1, 0)


class TestMembers:
    def link(self, client, url, role):
        link = client.post(url("invite"), {"role": role}).context["link"]
        client.logout()
        return link

    def test_an_invitation_makes_one_account(self, client, url, collection):
        link = self.link(client, url, "curator")
        form = {"username": "curator3", "password1": PASSWORD, "password2": PASSWORD}
        assert (
            "too common" in client.post(link, form | {"password1": "password", "password2": "password"}).text
        )

        assert client.post(link, form, follow=True).context["collection"].role == "curator"

        client.logout()
        assert client.post(link, form | {"username": "curator4"}).status_code == 404
        assert not User.objects.filter(username="curator4").exists()

    def test_someone_with_an_account_joins_by_posting_and_not_by_looking(self, client, url, stranger):
        link = self.link(client, url, "viewer")
        client.force_login(stranger)
        client.get(link)
        assert not stranger.memberships.exists()
        client.post(link)
        assert stranger.memberships.get().role == "viewer"

    def test_a_withdrawn_link_admits_nobody(self, client, url, lead, collection):
        link = self.link(client, url, "lead")
        client.force_login(lead)
        client.post(url("withdraw", collection.invitations.get().pk))
        assert client.get(link).status_code == 404

    def test_the_last_lead_cannot_step_down(self, client, url, lead):
        for change in ({"role": "viewer"}, {"remove": ""}):
            assert "needs a lead" in said(client.post(url("change_member", lead.pk), change, follow=True))
        assert lead.memberships.get().role == "lead"

    @pytest.mark.parametrize("how", ["remove", "deactivate"])
    def test_leaving_frees_assignments_and_keeps_decisions(
        self, client, url, lead, curator1, administrator, collection, articles, how
    ):
        decide(curator1, pair(articles[0]), "accept")
        assign(lead, collection, collection.articles.all(), curator1)
        if how == "remove":
            client.post(url("change_member", curator1.pk), {"remove": ""})
        else:
            client.force_login(administrator)
            client.post(reverse("team:change_user", args=[curator1.pk]), {"action": "deactivate"})
        assert assign(lead, collection, collection.articles.all(), lead) == 3
        assert pair(articles[0]).outcome == "accepted"


def test_a_reset_link_sets_a_new_password(client, administrator, curator1):
    client.force_login(administrator)
    link = client.post(reverse("team:change_user", args=[curator1.pk]), {"action": "reset"}).context["link"]
    client.logout()
    client.post(
        client.get(link).url, {"new_password1": "another long one", "new_password2": "another long one"}
    )
    curator1.refresh_from_db()
    assert curator1.check_password("another long one")


def test_settings_are_saved_unless_the_collection_is_archived(client, url, collection):
    form = {"name": "Liver", "queue_order": "score", "double_review_percent": 20, "guidelines": "Rats count."}
    assert client.post(url("settings"), form | {"double_review_percent": 101}).context["form"].errors
    client.post(url("archive"))
    assert client.post(url("settings"), form).status_code == 403
    client.post(url("archive"), {"reopen": ""})
    client.post(url("settings"), form)
    assert Collection.objects.values(*form).get() == form


def test_deletion_needs_the_name_and_the_present_count(
    client, url, lead, curator1, collection, articles, django_capture_on_commit_callbacks
):
    double_review(collection)
    for user in (lead, curator1):
        read(user, articles[0], "accept")
    file = take_snapshot(lead, collection, "ctd-tsv").file
    assert "Delete it and its 2 decisions" in client.get(url("delete")).text

    assert "Nothing was deleted" in client.post(url("delete"), {"name": "Other", "decisions": 2}).text
    assert "Check the count" in client.post(url("delete"), {"name": collection.name, "decisions": 1}).text
    client.post(url("delete"), {"name": collection.name, "decisions": 2})
    with django_capture_on_commit_callbacks(execute=True):
        drain()

    assert not any(model.objects.exists() for model in (Collection, Decision, Snapshot, ExportedRelation))
    assert not file.storage.exists(file.name)


def test_an_administrator_adds_compares_switches_and_switches_back(
    client, administrator, lead, collection, articles, tmp_path
):
    set_role(collection, administrator, "viewer")
    client.force_login(administrator)
    folder = write_bundle(tmp_path / "eager", name="eager", threshold=0.1)
    with Path(shutil.make_archive(folder, "zip", folder)).open("rb") as file:
        bundle = client.post(reverse("team:add_model"), {"file": file}, follow=True).context["bundles"].get()
    chosen = {"bundle": bundle.pk, "collection": collection.pk}
    assert "no accepted" in said(client.post(reverse("team:compare_models"), chosen, follow=True))
    decide(lead, pair(articles[0]), "accept")
    decide(lead, pair(articles[0], disease=SEIZURES), "reject")
    decide(lead, pair(articles[1], disease=SEIZURES), "accept")
    decisions = list(Decision.objects.values())

    page = client.post(reverse("team:compare_models"), chosen).url
    assert client.get(page).context["results"] == []
    drain()

    (first, current), (second, other) = client.get(page).context["results"]
    assert (first, current.counts, second, other.counts) == ("words", (1, 0, 1), "eager", (2, 1, 0))
    assert current.average_precision == pytest.approx((1 + 2 / 3) / 2)
    for value, name in ((bundle.pk, "eager"), ("", "words")):
        client.post(reverse("team:switch_model"), {"bundle": value})
        assert current_model().name == name
    assert list(Decision.objects.values()) == decisions
