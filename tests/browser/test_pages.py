"""The pages around the review page."""

import pytest
from playwright.sync_api import expect

from tests.browser.chromium import assert_accessible, sign_in
from tests.fake_services import FakeServices
from tests.site import PASSWORD, Api
from tests.word_model import document, pubtator


@pytest.fixture(scope="module")
def services():
    with FakeServices() as services:
        yield services


@pytest.fixture(scope="module")
def site(new_site, word_model_environment, services):
    urls = {
        "PUBTATOR_URL": services.pubtator_url,
        "EUTILS_URL": services.eutils_url,
        "CTD_BASE_URL": services.ctd_url,
    }
    with new_site(**word_model_environment, **urls) as site:
        yield site.start()


@pytest.fixture(scope="module")
def api(site):
    return site.add_user("lead", administrator=True)


def test_a_pubmed_search_is_counted_before_it_is_imported(open_page, api, services):
    services.add(document(900000301))
    services.searches["cisplatin"] = [900000301, 900000302]
    page = open_page("lead")
    page.goto(f"/collections/{api.new_collection()}/imports/?from=search")
    page.get_by_label("PubMed query").fill("cisplatin")
    page.get_by_role("button", name="Count").click()
    expect(page.locator("#count")).to_contain_text("PubMed finds 2 articles")
    assert_accessible(page)
    page.get_by_label("PubMed query").fill("cisplatin ")
    expect(page.locator("#count")).to_be_empty()
    page.get_by_role("button", name="Count").click()
    page.get_by_role("button", name="Import 2 articles").click()
    expect(page.get_by_role("button", name="Start reviewing")).to_be_visible()
    expect(page.locator(".report")).to_contain_text("900000302")


def test_a_bad_pmid_is_named_and_good_ones_are_imported(open_page, api, services):
    services.add(document(900000311))
    page = open_page("lead")
    page.goto(f"/collections/{api.new_collection()}/imports/?from=pmids")
    page.get_by_label("PMIDs").fill("900000311, banana")
    page.get_by_role("button", name="Count").click()
    expect(page.locator("#alarm")).to_contain_text("banana")
    assert_accessible(page)
    page.get_by_label("PMIDs").fill("PMID: 900000311")
    page.get_by_role("button", name="Count").click()
    page.get_by_role("button", name="Import 1 article").click()
    page.get_by_role("button", name="Start reviewing").click()
    expect(page.get_by_role("link", name="PMID 900000311")).to_be_visible()


def test_the_list_is_searched_and_paged_and_next_keeps_to_its_filter(open_page, api):
    collection = api.new_collection()
    articles = [document(900000400 + n) for n in range(30)]
    articles[27:29] = [document(900000500 + n, "Haloperidol and catalepsy.") for n in range(2)]
    api.wait(api.upload(collection, pubtator(*articles)))
    page = open_page("lead")
    page.goto(f"/collections/{collection}/imports/")
    assert_accessible(page)
    page.goto(f"/collections/{collection}/")
    page.keyboard.press("]")
    expect(page.locator("[data-row]")).to_have_count(5)
    page.wait_for_load_state()
    page.keyboard.type("/halop")
    expect(page.locator("#results")).to_contain_text("2 of 30 match")
    page.get_by_role("button", name="Review next").click()
    for finished in range(2):
        expect(page.locator("#place")).to_contain_text(f"{finished} of 30 finished")
        expect(page.locator("#title")).to_have_text("Haloperidol and catalepsy.")
        expect(page.locator(".selected")).to_be_visible()
        page.keyboard.press("n")
    expect(page.get_by_text("Nothing is waiting for you within this filter")).to_be_visible()


def test_a_captcha_in_place_of_ctd_is_explained(open_page, api, services):
    services.ctd_body = b"<!doctype html><html><body>Are you a robot?</body></html>"
    page = open_page("lead")
    page.goto("/ctd/")
    page.get_by_label("I have read the terms").check()
    page.get_by_role("button", name="Download and load").click()
    expect(page.get_by_role("alert")).to_contain_text("upload it")
    expect(page.get_by_role("heading", name="CTD is not loaded")).to_be_visible()
    assert_accessible(page)
    page.get_by_role("link", name="Report", exact=True).click()
    expect(page.get_by_role("button", name="Retry")).to_be_visible()
    assert_accessible(page)


def test_a_token_is_shown_once_and_can_be_revoked(open_page, site):
    site.add_user("curator1")
    page = open_page("curator1")
    page.goto("/account/tokens/")
    page.get_by_label("What the new token is for").fill("Nightly import")
    page.keyboard.press("Enter")
    script = Api(site.url, page.locator("#secret").text_content())
    assert_accessible(page)
    assert script.get("collections/").ok
    page.goto("/account/tokens/")
    assert script.token not in page.content()
    page.on("dialog", lambda dialog: dialog.accept())
    page.get_by_role("row", name="Nightly import").get_by_role("button").click()
    expect(page.get_by_text("The token is revoked.")).to_be_visible()
    assert script.get("collections/").status_code == 401


def choose_password(page, password):
    page.get_by_label("New password", exact=True).fill(password)
    page.get_by_label("New password confirmation").fill(password)
    page.keyboard.press("Enter")


def test_a_password_is_changed_and_then_reset_by_link(open_page, site):
    site.add_user("curator2")
    page = open_page("curator2")
    page.goto("/account/password/")
    assert_accessible(page)
    page.get_by_label("Old password").fill(PASSWORD)
    choose_password(page, "another long password")
    expect(page.get_by_text("Your password is changed")).to_be_visible()

    page = open_page()
    code = "from curator.accounts.people import password_reset_link as link\n"
    page.goto(link := site.shell(code + "print(link(User.objects.get(username='curator2')))"))
    assert_accessible(page)
    choose_password(page, "a third long password")
    expect(page.get_by_text("Your password is set")).to_be_visible()
    sign_in(page, "curator2", "a third long password")
    page.goto(link)
    expect(page.get_by_text("This link no longer works")).to_be_visible()


def test_the_remaining_pages_are_accessible(open_page, api):
    page = open_page()
    for path in ("/sign-in/", "/account/reset/", "/welcome/used/"):
        page.goto(path)
        assert_accessible(page)
    sign_in(page, "lead")
    collection = api.new_collection()
    for path in ("/", f"/collections/{collection}/", "/collections/999/", "/status/"):
        page.goto(path)
        assert_accessible(page)
    expect(page.get_by_role("row", name="default, model")).to_be_visible()


def test_the_first_page_is_small_and_asks_no_other_host(open_page, api, site):
    collection = api.new_collection()
    api.wait(api.upload(collection, pubtator(document(900000601))))
    warm = open_page("lead")
    warm.goto(f"/collections/{collection}/")
    warm.keyboard.press("n")
    warm.wait_for_url("**/articles/*/")
    page = open_page(storage_state=warm.context.storage_state())
    page.goto(warm.url, wait_until="networkidle")
    loads = page.evaluate(
        "performance.getEntries().filter(e => 'transferSize' in e).map(e => [e.name, e.transferSize])"
    )
    assert all(url.startswith(site.url) for url, _ in loads)
    assert 10_000 < sum(size for _, size in loads) < 200_000


def test_a_job_waits_visibly_without_a_worker_and_ends_when_one_starts(
    open_page, new_site, word_model_environment
):
    with new_site(**word_model_environment) as idle:
        api = idle.start("--no-worker").add_user("lead")
        page = open_page("lead", base_url=idle.url)
        page.goto(f"/jobs/{api.upload(api.new_collection(), pubtator(document(900000701)))}/")
        expect(page.get_by_text("No worker is running.")).to_be_visible()
        assert_accessible(page)
        idle.spawn("worker")
        expect(page.get_by_role("button", name="Start reviewing")).to_be_visible()
