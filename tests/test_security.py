import requests
from django.core.files.base import ContentFile
from django.test import Client
from django.urls import reverse

from curator.accounts.models import Collection
from tests.site import PASSWORD, Site

TLS = {"CURATOR_URL": "https://curator.example"}


def sign_in(client, username, password):
    return client.post(reverse("login"), {"username": username, "password": password})


def test_a_form_without_its_csrf_token_is_refused(lead):
    client = Client(enforce_csrf_checks=True)
    client.force_login(lead)
    assert client.post(reverse("collections"), {"name": "Forged"}).status_code == 403
    assert not Collection.objects.exists()


def test_pages_allow_nothing_inline_and_nothing_from_elsewhere(client, db):
    for name in ("login", "api:docs"):
        response = client.get(reverse(name))
        directives = dict(
            part.strip().split(" ", 1) for part in response["Content-Security-Policy"].split(";")
        )
        assert directives["default-src"] == "'self'"
        assert set(" ".join(directives.values()).split()) == {"'self'", "'none'", "data:"}
        assert response["X-Content-Type-Options"] == "nosniff"
        assert response["Referrer-Policy"] == "same-origin"  # Links with secrets stay here.


def test_five_wrong_passwords_lock_one_account(client, lead, stranger):
    for _ in range(5):
        sign_in(client, "lead", "wrong")
    assert sign_in(client, "lead", PASSWORD).status_code == 429
    assert sign_in(client, "stranger", PASSWORD).status_code == 302


def test_another_host_name_is_refused(client, db):
    assert client.get(reverse("login"), headers={"Host": "elsewhere.example"}).status_code == 400


def test_an_oversized_upload_is_refused_with_the_limit(client, collection, lead, settings):
    def upload():
        return client.post(
            reverse("imports", args=[collection.pk]), {"file": ContentFile(b"x" * 2**21, "big")}
        )

    assert upload().status_code == 403
    client.force_login(lead)
    settings.MAX_REQUEST_BYTES = 2**20
    response = upload()
    assert (response.status_code, response.text[:25]) == (413, "One upload can hold 1 MB.")


def test_the_deployment_check_is_clean_behind_tls(tmp_path):
    assert "no issues (0 silenced)" in Site(tmp_path, **TLS).manage(
        "check", "--deploy", "--fail-level=WARNING"
    )


def test_behind_tls_cookies_are_secure_and_plain_requests_are_redirected(tmp_path):
    with Site(tmp_path, **TLS).start("--no-worker") as site:
        site.add_user("lead")
        url, proxy = site.url + reverse("login"), {"Host": "curator.example", "X-Forwarded-Proto": "https"}
        plain = requests.get(url, headers={"Host": "curator.example"}, allow_redirects=False)
        assert plain.headers["Location"] == TLS["CURATOR_URL"] + reverse("login")

        page = requests.get(url, headers=proxy, allow_redirects=False)
        assert "max-age" in page.headers["Strict-Transport-Security"]
        token = page.cookies["csrftoken"]
        response = requests.post(
            url,
            {"username": "lead", "password": PASSWORD, "csrfmiddlewaretoken": token},
            headers=proxy | {"Origin": TLS["CURATOR_URL"], "Cookie": f"csrftoken={token}"},
            allow_redirects=False,
        )
        assert {cookie.name: cookie.secure for cookie in response.cookies} == {
            "csrftoken": True,
            "sessionid": True,
        }
