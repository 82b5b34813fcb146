from curator.accounts.first_account import first_account_key
from curator.accounts.models import User
from tests.site import PASSWORD


def test_the_welcome_link_makes_one_administrator(client, db):
    link = f"/welcome/{first_account_key()}/"
    form = {"username": "lead", "password1": PASSWORD, "password2": PASSWORD}
    assert "There is no account yet" in client.get("/sign-in/").text
    assert client.post("/welcome/guess/", form).status_code == 404
    assert "too common" in client.post(link, form | {"password1": "password", "password2": "password"}).text
    assert client.post(link, form).url == "/"
    assert client.post(link, form | {"username": "second"}).status_code == 404
    assert list(User.objects.values_list("username", "is_superuser")) == [("lead", True)]


def test_repeated_failures_lock_signing_in_and_say_so(client, lead):
    for _ in range(5):
        client.post("/sign-in/", {"username": "lead", "password": "wrong"})
    assert (
        "Too many failed sign-ins"
        in client.post("/sign-in/", {"username": "lead", "password": PASSWORD}).text
    )


def test_error_pages_name_the_cause(client, collection, viewer, monkeypatch):
    client.force_login(viewer)
    assert "Viewers can&#x27;t change" in client.post(f"/collections/{collection.pk}/next/").text
    assert "aren’t a member" in client.get("/collections/0/").text
    assert "CURATOR_URL" in client.get("/", headers={"Host": "elsewhere.invalid"}).text
    client.handler.enforce_csrf_checks = True
    assert "That form has expired" in client.post("/demo/").text
    client.raise_request_exception = False
    monkeypatch.setattr("curator.web.views.collections.active_release", lambda: 1 / 0)
    assert "The server failed" in client.get("/").text
