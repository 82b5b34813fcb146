"""Every page, as everyone who might ask for it. A URL that is missing from the table fails the test."""

import pytest
from django.apps import apps
from django.db import transaction
from django.urls import URLResolver, get_resolver, reverse

from curator.accounts.invitations import invite
from curator.accounts.members import set_role
from curator.accounts.tokens import create_token
from curator.exports.snapshots import take_snapshot
from curator.review.decisions import decide
from curator.review.models import Comparison
from tests.team import pair
from tests.word_model import CISPLATIN, KIDNEY, document

PUBLIC = "healthz login logout first_account password_reset password_reset_confirm team:join"
NEEDS = {
    "account": "collections concepts demo ctd password_change tokens revoke_token",
    "read": """articles imports review scores queue_empty job job_progress team:queue team:relations
        team:heat_map team:pair team:dashboard team:export team:members team:history team:snapshot""",
    "curate": """import_files import_text import_pmids import_search rescore next_article step heartbeat
        add_mention change_mention add_pair set_pmid decide cancel_job retry_job team:decide
        team:decide_many team:undo_many""",
    "manage": "team:assign team:take_back team:waive team:adjudication team:rule",
    "own": "team:change_member team:invite team:withdraw team:settings team:archive team:delete",
    "administer": """download_ctd upload_ctd status team:users team:change_user team:models team:add_model
        team:switch_model team:compare_models team:comparison""",
}
NEED = {name: need for need, names in NEEDS.items() for name in names.split()}
# What each is answered where they fall short. A stranger can't even learn that the collection exists.
STRANGER = dict.fromkeys(["read", "curate", "manage", "own"], 404)
REFUSALS = {
    "stranger": STRANGER | {"administer": 403},
    "administrator": STRANGER,
    "viewer": dict.fromkeys(["curate", "manage", "own", "administer"], 403),
    "curator1": dict.fromkeys(["manage", "own", "administer"], 403),
    "lead": {"administer": 403},
}
SECRET = "Unpublished"


def routes(patterns=None, prefix="", names=()):
    """Each URL's name and the names of its arguments. The API has a walk of its own."""
    for entry in get_resolver().url_patterns if patterns is None else patterns:
        arguments = (*names, *entry.pattern.converters)
        if not isinstance(entry, URLResolver):
            yield prefix + entry.name, arguments
        elif entry.namespace != "api":
            inner = f"{prefix}{entry.namespace}:" if entry.namespace else prefix
            yield from routes(entry.url_patterns, inner, arguments)


@pytest.fixture
def urls(collection, lead, curator2, add_articles):
    [article] = add_articles(document(1, f"{SECRET}: cisplatin causes kidney injury."))
    decide(lead, pair(article), "accept")
    invite(collection, "viewer", lead)
    create_token(lead, "script")
    job = article.job
    ids = {
        "collection_id": collection.pk,
        "article_id": article.pk,
        "candidate_id": pair(article).pk,
        "job_id": job.pk,
        "user_id": curator2.pk,
        "index": 0,
        "token_id": lead.tokens.get().pk,
        "invitation_id": collection.invitations.get().pk,
        "snapshot_id": take_snapshot(lead, collection, "evidence-tsv").pk,
        "comparison_id": Comparison.objects.create(collection=collection, current_job=job, other_job=job).pk,
    }
    found = {name: reverse(name, kwargs={a: ids[a] for a in args}) for name, args in routes() if name in NEED}
    found["team:pair"] += f"?chemical={CISPLATIN}&disease={KIDNEY}"
    return found


def everything():
    ours = (model for model in apps.get_models() if model.__module__.startswith("curator."))
    return {model: list(model.objects.order_by("pk").values_list()) for model in ours}


def answers(client, url):
    """Of the methods that the URL takes. Whatever a request changes is rolled back before the next."""
    responses = []
    for method in (client.get, client.post):
        with transaction.atomic():
            responses.append(method(url))
            transaction.set_rollback(True)
    return [response for response in responses if response.status_code != 405]


def test_the_table_names_every_url():
    assert sorted(name for name, _ in routes()) == sorted([*NEED, *PUBLIC.split()])


def test_without_an_account_everything_leads_to_sign_in(client, urls):
    for name, url in urls.items():
        assert {response.url.partition("?")[0] for response in answers(client, url)} == {"/sign-in/"}, name


@pytest.mark.parametrize("who", REFUSALS)
def test_each_role(request, client, urls, who):
    client.force_login(request.getfixturevalue(who))
    wrong = {}
    for name, url in urls.items():
        expected = (
            404 if (who, name) == ("administrator", "team:comparison") else REFUSALS[who].get(NEED[name])
        )
        responses = answers(client, url)
        statuses = [response.status_code for response in responses]
        if expected:
            right = set(statuses) == {expected} and not any(SECRET in r.text for r in responses)
        else:  # A page that all may read can still refuse its form.
            right = statuses[0] not in (403, 404) and max(statuses) < 500
        if not right:
            wrong[name] = statuses
    assert not wrong


def test_an_archived_collection_can_be_read_but_not_changed(client, urls, collection, lead):
    collection.is_archived = True
    collection.save()
    client.force_login(lead)
    for name, url in urls.items():
        statuses = {response.status_code for response in answers(client, url)}
        if NEED[name] in ("curate", "manage"):
            assert statuses == {403}, name
        elif NEED[name] == "read":
            assert statuses & {200, 204, 286}, name


def test_nothing_that_a_viewer_does_changes_anything(client, urls, viewer):
    client.force_login(viewer)
    before = everything()
    for name, url in urls.items():
        if name not in ("demo", "tokens"):  # These make things of the viewer's own.
            client.get(url)
            client.post(
                url, {"layout": "ctd-tsv", "verdict": "accept", "role": "lead", "key": "k", "seen": 0}
            )
    assert everything() == before


def test_a_removed_or_deactivated_member_is_shut_out(client, urls, collection, curator1, curator2):
    set_role(collection, curator2, "lead")
    client.force_login(curator1)
    collection.memberships.filter(user=curator1).delete()
    assert client.get(urls["team:snapshot"]).status_code == 404

    client.force_login(curator2)
    curator2.is_active = False
    curator2.save()
    assert client.get(urls["team:snapshot"]).url.startswith("/sign-in/")
