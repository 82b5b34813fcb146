"""Access, throttles and the shape of errors."""

import re
from pathlib import Path

import pytest
from django.db import OperationalError

from curator.accounts.models import Collection, Token
from curator.api.throttles import HeavyThrottle
from curator.exports.snapshots import take_snapshot


def error(response):
    assert set(response.json()["error"]) == {"code", "message", "fields"}
    return response.status_code, response.json()["error"]["code"]


@pytest.fixture
def operations(client, collection, lead, candidate):
    """Every method and path in the schema that names a row."""
    keys = {
        "collection_id": collection.pk,
        "article_id": candidate.article_id,
        "candidate_id": candidate.pk,
        "job_id": candidate.article.job_id,
        "snapshot_id": take_snapshot(lead, collection, "ctd-tsv").pk,
    }
    paths = client.get("/api/schema/").json()["paths"]
    found = [(method, path.format(**keys)) for path in paths if "{" in path for method in paths[path]]
    assert len(found) > 20
    return found


def test_every_operation_follows_the_access_rule(client, client_of, operations, lead, stranger, viewer):
    client.force_login(lead)  # A browser's session is no way in.
    as_stranger, as_viewer = client_of(stranger), client_of(viewer)
    for method, path in operations:
        assert error(client.generic(method, path)) == (401, "not_authenticated"), path
        assert error(as_stranger.generic(method, path)) == (404, "not_found"), path
        assert as_viewer.generic(method, path).status_code == (200 if method == "get" else 403), path
    assert as_stranger.results("collections/") == []


def test_an_archived_collection_is_read_only(api, operations):
    Collection.objects.update(is_archived=True)
    for method, path in operations:
        assert api.generic(method, path).status_code == (200 if method == "get" else 403), path


def test_a_revoked_token_stops_at_once(api):
    assert api.post("collections/", {"name": "Mine"}).json()["role"] == "lead"
    Token.objects.all().delete()
    assert error(api.get("collections/")) == (401, "authentication_failed")


def test_every_failure_has_one_shape(api, base, settings):
    def send(body, content_type="application/json"):
        return error(api.generic("POST", "collections/", body, content_type))

    assert error(api.get("nothing/")) == error(api.post("collections")) == (404, "not_found")
    assert error(api.get(f"jobs/{10**30}/")) == (404, "not_found")
    assert error(api.delete(base)) == (405, "method_not_allowed")
    assert send("{") == send("[" * 100_000) == send(b'{"name": "\xff"}') == (400, "parse_error")
    assert send("null") == send('{"name": "\\ud800"}') == send('{"\\ud800": 1}') == (400, "invalid")
    assert send("name", "text/plain") == (415, "unsupported_media_type")
    settings.DATA_UPLOAD_MAX_MEMORY_SIZE = 10
    assert send('{"name": "a long one"}') == (413, "too_large")
    settings.MAX_REQUEST_BYTES = 10
    assert send("name=a+long+one", "multipart/form-data") == (413, "too_large")


@pytest.mark.parametrize(
    ("fault", "expected"), [(OperationalError, (503, "unavailable")), (KeyError, (500, "server_error"))]
)
def test_a_fault_on_the_server_gives_nothing_away(api, monkeypatch, fault, expected):
    def fail(user):
        raise fault("internals")

    monkeypatch.setattr("curator.api.collections.collections_of", fail)
    response = api.get("collections/")
    assert error(response) == expected
    assert b"internals" not in response.content


def test_a_throttle_holds_back_one_user_alone(api, client_of, base, viewer, monkeypatch):
    monkeypatch.setitem(HeavyThrottle.THROTTLE_RATES, "heavy", "2/hour")
    responses = [api.get(f"{base}export/") for _ in range(3)]
    assert [response.status_code for response in responses] == [200, 200, 429]
    assert error(responses[2]) == (429, "throttled")
    assert int(responses[2]["Retry-After"]) > 0
    assert api.get(base).status_code == client_of(viewer).get(f"{base}export/").status_code == 200


def test_the_guide_lists_every_path(client, db):
    guide = (Path(__file__).parents[2] / "docs/api.md").read_text()
    paths = client.get("/api/schema/").json()["paths"]
    listed = set(re.findall(r"^\| `(\S+/)` \|", guide, re.MULTILINE))
    assert listed == {re.sub(r"{\w+}", "ID", path.removeprefix("/api/v1/")) for path in paths}
