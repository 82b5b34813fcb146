"""A lead and two curators, from an invitation to the export."""

import hashlib
import re
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.browser.chromium import assert_accessible, hold
from tests.site import PASSWORD
from tests.team import ctd_rows
from tests.word_model import CISPLATIN, KIDNEY, SEIZURES, document, pubtator, write_bundle

TITLE = "Cisplatin causes kidney injury and seizures."


@pytest.fixture(scope="module")
def site(new_site, word_model_environment):
    with new_site(**word_model_environment) as site:
        yield site.start()


@pytest.fixture(scope="module")
def api(site):
    return site.add_user("lead", administrator=True)


@pytest.fixture
def lead(open_page, api):
    """The lead's page, in a new collection of three articles."""
    collection = api.new_collection()
    articles = pubtator(*(document(n, TITLE, f"Study {n}.") for n in (900000001, 900000002, 900000003)))
    assert api.wait(api.upload(collection, articles))["state"] == "succeeded"
    page = open_page("lead")
    page.on("dialog", lambda dialog: dialog.accept())
    page.goto(f"/collections/{collection}/")
    return page


def tab(page, name):
    with page.expect_navigation():
        page.get_by_role("navigation", name="Collection").get_by_role("link", name=name).click()


def join(lead, open_page, username):
    tab(lead, "Members")
    lead.get_by_role("button", name="Make a link").click()
    page = open_page()
    page.goto(lead.get_by_label("Link").input_value())
    page.get_by_label("Username").fill(username)
    page.get_by_label("Password", exact=True).fill(PASSWORD)
    page.get_by_label("Password confirmation").fill(PASSWORD)
    if username == "curator1":
        assert_accessible(page)
    page.get_by_role("button", name="Create my account").click()
    expect(page.get_by_text("You are a curator")).to_be_visible()
    return page


def assign(lead, username, only_second=False):
    tab(lead, "Queue")
    lead.get_by_label("Curator", exact=True).select_option(label=username)
    lead.get_by_label("Articles", exact=True).fill("1")
    lead.get_by_label("Only second readings").set_checked(only_second)
    lead.get_by_role("button", name="Assign").click()
    expect(lead.get_by_text(f"Assigned 1 article to {username}")).to_be_visible()


def review(page, keys, statuses):
    page.get_by_role("button", name="Review next").click()
    expect(page.locator("#abstract")).to_contain_text("Study 900000001")
    expect(page.locator(".pair.selected")).to_be_visible()
    expect(page.locator(".pair .status")).to_have_text(["", ""])
    assert "Accepted" not in page.locator("#pairs").inner_text()
    for key in keys:
        page.keyboard.press(key)
    expect(page.locator(".pair .status")).to_have_text(statuses)
    with page.expect_navigation():
        page.keyboard.press("n")


def export(lead):
    tab(lead, "Export")
    with lead.expect_download() as download:
        lead.get_by_role("button", name="Export and download").click()
    content = Path(download.value.path()).read_bytes()
    expect(lead.locator(".checksum").first).to_have_text(hashlib.sha256(content).hexdigest())
    return [(chemical, disease, pmids) for chemical, disease, _, pmids in ctd_rows(content)]


def test_from_assignment_to_export(lead, open_page):
    tab(lead, "Settings")
    lead.get_by_label("Blind double review").fill("100")
    lead.get_by_role("button", name="Save").click()
    expect(lead.get_by_text("The settings are saved")).to_be_visible()
    first, second = join(lead, open_page, "curator1"), join(lead, open_page, "curator2")
    assert_accessible(lead)

    assign(lead, "curator1")
    review(first, "aa", ["Accepted", "Accepted"])
    assert export(lead) == []
    expect(lead.get_by_role("region", name="Held back")).to_contain_text("blind double review")

    assign(lead, "curator2", only_second=True)
    assert_accessible(lead)
    review(second, "au", ["Accepted", "Unsure"])
    assert export(lead) == [(CISPLATIN, KIDNEY, (900000001,))]
    expect(lead.get_by_role("region", name="Held back")).to_contain_text("curators disagree")
    assert_accessible(lead)

    tab(lead, "Adjudication")
    expect(lead.locator(".view")).to_contain_text(["curator1", "curator2"])
    expect(lead.locator(".view .toned")).to_have_text(["Accept", "Unsure"])
    assert_accessible(lead)
    lead.get_by_label("Note on the ruling").fill("The title states it.")
    lead.keyboard.press("Enter")  # Which must not rule.
    lead.get_by_role("button", name="Reject").click()
    expect(lead.locator(".dispute .badge")).to_have_text("Rejected")
    lead.keyboard.press("a")
    expect(lead.locator(".dispute .badge")).to_have_text("Accepted")
    lead.get_by_role("link", name="History").click()
    expect(lead.locator(".timeline li", has_text="ruled")).to_contain_text(["Reject", "The title states it."])
    assert_accessible(lead)

    assert export(lead) == [(CISPLATIN, KIDNEY, (900000001,)), (CISPLATIN, SEIZURES, (900000001,))]
    tab(lead, "Dashboard")
    expect(lead.get_by_role("row", name="curator1 and curator2")).to_contain_text("50%")
    assert_accessible(lead)


def test_deciding_across_articles(lead):
    tab(lead, "Relations")
    lead.get_by_label("Diseases within").press_sequentially("urologic dis")
    expect(lead.locator("#diseases option[value='Urologic Diseases']")).to_be_attached()
    lead.get_by_label("Diseases within").fill("Urologic Diseases")
    lead.keyboard.press("Enter")
    expect(lead.locator("tbody th")).to_have_text(["Cisplatin → Kidney Diseases"])
    assert_accessible(lead)
    lead.get_by_role("link", name="Heat map").click()
    lead.locator(".heat").wait_for()
    assert_accessible(lead)
    lead.locator(".heat td a").click()

    outcomes = lead.locator(".case .side .badge")
    expect(lead.locator("[data-ticked]")).to_contain_text("Tick articles")
    for key in "jatu":
        lead.keyboard.press(key)
    expect(outcomes).to_have_text(["Accepted", "Therapeutic", "Unsure"])
    lead.keyboard.press("z")
    expect(outcomes).to_have_text(["Accepted", "Therapeutic"])
    assert_accessible(lead)

    lead.get_by_label("All 3 on this page").check()
    lead.get_by_label("Tick PMID 900000001").uncheck()
    lead.locator("#bulk").get_by_label("Reason").select_option("negated")
    lead.get_by_role("button", name="Reject the ticked").click()
    expect(outcomes).to_have_text(["Accepted", "Rejected", "Rejected"])
    lead.get_by_role("button", name="Undo all 2").click()
    expect(outcomes).to_have_text(["Accepted", "Therapeutic"])


def test_keys_pressed_while_a_row_is_saving_count_in_order(lead, api):
    collection = lead.url.split("/")[-2]
    lead.goto(f"/collections/{collection}/relations/pair/?chemical={CISPLATIN}&disease={KIDNEY}")
    release = hold(lead, "**/sentence/")
    lead.keyboard.type("jakukr" + "tkz")
    release()

    expect(lead.locator(".case .side .badge")).to_have_text(["Rejected"])
    expect(lead.locator(".htmx-request")).to_have_count(0)
    lead.reload()
    expect(lead.locator(".case .side .badge")).to_have_text(["Rejected"])
    lead.get_by_role("link", name="History").first.click()
    expect(lead.get_by_role("main")).to_contain_text(re.compile("Accept.*Unsure.*Reject", re.S))


def test_a_lost_reply_is_loud_and_its_retry_is_not_doubled(lead, api):
    collection = lead.url.split("/")[-2]
    lead.goto(f"/collections/{collection}/relations/pair/?chemical={CISPLATIN}&disease={KIDNEY}")
    lead.route("**/sentence/", lambda route: (route.fetch(), route.abort()), times=1)
    accept = lead.locator(".case").first.get_by_role("button", name="Accept")

    accept.click()
    expect(lead.locator("#alarm")).to_be_visible()
    expect(accept).to_have_attribute("aria-pressed", "false")
    accept.click()

    expect(accept).to_have_attribute("aria-pressed", "true")
    assert len(api.every(f"collections/{collection}/decisions/")) == 1


def test_archiving_and_deleting(lead):
    tab(lead, "Settings")
    assert_accessible(lead)
    lead.get_by_role("button", name="Archive the collection").click()
    expect(lead.get_by_label("Guidelines")).to_be_disabled()
    lead.get_by_role("link", name="Delete the collection").click()
    lead.get_by_label("name to confirm").fill("Test")
    assert_accessible(lead)
    lead.get_by_role("button", name="Delete it and its 0 decisions").click()
    expect(lead.get_by_text("Test is deleted")).to_be_visible()


def test_the_administrator_compares_a_model_and_switches_to_it(lead, api, tmp_path):
    collection = lead.url.split("/")[-2]
    candidate = api.every(f"collections/{collection}/candidates/")[0]["id"]
    assert api.post(f"candidates/{candidate}/decisions/", json={"verdict": "accept"}).ok
    folder = write_bundle(tmp_path / "strict", name="strict", threshold=0.9)
    lead.get_by_role("link", name="People").click()
    expect(lead.get_by_role("heading", name="People")).to_be_visible()
    assert_accessible(lead)

    lead.get_by_role("link", name="Models").click()
    lead.get_by_label("Bundle").set_input_files(shutil.make_archive(folder, "zip", folder))
    lead.get_by_role("button", name="Add").click()
    lead.get_by_label("Collection", exact=True).select_option(collection)
    assert_accessible(lead)
    lead.get_by_role("button", name="Compare").click()
    expect(lead.locator("tbody td strong")).to_have_text(["100%", "0%"])
    assert_accessible(lead)

    lead.get_by_role("button", name="Switch to strict").click()
    expect(lead.get_by_role("row", name="strict")).to_contain_text("In use")
    lead.get_by_role("button", name="Switch to words").click()
    expect(lead.get_by_role("row", name="Shipped")).to_contain_text("In use")

    lead.goto(f"/collections/{collection}/imports/")
    lead.get_by_role("link", name="Compare models: strict").click()
    expect(lead.get_by_role("heading", name="Compare models: strict")).to_be_visible()
