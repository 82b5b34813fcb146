"""The review page under fast fingers, a second tab and a bad connection."""

import pytest
from playwright.sync_api import expect

from tests.browser.chromium import assert_accessible, hold, new_context, sign_in
from tests.services import wait_until
from tests.word_model import document, pubtator

# The word model predicts the pairs of the title, in this order. Those with catalepsy are less likely.
TITLE = "Cisplatin and haloperidol cause kidney injury and seizures."
ASTRAL = """\
900000140|t|Cisplatin and the 𝛽 cell.
900000140|a|At 𝑝 < 0.05 & <b>n</b> = 9, Cisplatin-type acute kidney injury arose, then fits, and more fits.
900000140\t0\t9\tCisplatin\tChemical\tD002945
900000140\t75\t88\tkidney injury\tDisease\tD007674
"""
DECIDE = "**/decide/"


@pytest.fixture(scope="module")
def site(new_site, word_model_environment):
    with new_site(**word_model_environment) as site:
        yield site.start()


@pytest.fixture(scope="module")
def api(site):
    return site.add_user("lead")


@pytest.fixture(scope="module")
def cookies(browser, site, api):
    with new_context(browser, site) as context:
        sign_in(context.new_page(), "lead")
        return context.storage_state()


@pytest.fixture
def review(open_page, api, cookies):
    """Open the first article of a new collection."""

    def review(content=None):
        articles = [document(n, TITLE, f"Study {n} saw no catalepsy.") for n in (900000001, 900000002)]
        collection = api.new_collection()
        assert api.wait(api.upload(collection, content or pubtator(*articles)))["state"] == "succeeded"
        page = open_page(storage_state=cookies)
        page.goto(f"/collections/{collection}/")
        page.keyboard.press("n")
        expect(page.locator(".selected")).to_be_visible()
        page.decisions = lambda: [d["verdict"] for d in api.every(f"collections/{collection}/decisions/")]
        return page

    return review


def expect_statuses(page, *statuses):
    expect(page.locator("#pairs > .pair-list .status")).to_have_text(list(statuses))


def select_words(page, words):
    """Drag the mouse over words of the abstract."""
    start, end = page.evaluate(
        """words => {
            const abstract = document.getElementById("abstract");
            const at = abstract.textContent.indexOf(words);
            return [at, at + words.length - 1].map((offset) => {
                const walker = document.createTreeWalker(abstract, NodeFilter.SHOW_TEXT);
                while (offset >= walker.nextNode().length) offset -= walker.currentNode.length;
                const range = new Range();
                range.setStart(walker.currentNode, offset);
                range.setEnd(walker.currentNode, offset + 1);
                return range.getBoundingClientRect().toJSON();
            });
        }""",
        words,
    )
    page.mouse.move(start["left"] + 1, start["top"] + 8)
    page.mouse.down()
    page.mouse.move(end["right"] - 1, end["top"] + 8, steps=4)
    page.mouse.up()


def test_fast_typing_lands_each_verdict_on_its_pair_and_none_is_shown_saved_early(review):
    page = review()
    release = hold(page, DECIDE)
    page.keyboard.type("ar2tuaaa")
    expect_statuses(page, *["Saving…"] * 4)
    release()
    expect_statuses(page, "Accepted", "Rejected · No effect was found", "Therapeutic", "Unsure")
    assert page.decisions() == ["accept", "reject", "reject", "therapeutic", "unsure"]


def test_keys_typed_while_the_page_turns_land_nowhere(review):
    page = review()
    release = hold(page, "**/step/*")
    page.keyboard.type("anaan")
    release()
    expect(page.locator("#abstract")).to_contain_text("900000002")
    expect_statuses(page, "", "", "", "")
    assert page.decisions() == ["accept"]


def test_a_held_key_or_a_double_click_judges_one_pair(review):
    page = review()
    for _ in range(3):
        page.keyboard.down("a")
    page.keyboard.up("a")
    page.get_by_role("button", name="Reject r").click(click_count=2)
    expect_statuses(page, "Accepted", "Rejected", "", "")


def test_looking_and_finishing_record_nothing(review):
    page = review()
    page.keyboard.type("jjkl")
    expect(page.locator("#less-likely .selected")).to_be_visible()
    page.keyboard.press("Enter")
    page.keyboard.type("n")
    expect(page.locator("#place")).to_contain_text("1 of 2 finished")
    assert page.decisions() == []


def test_undo_follows_the_keys_and_survives_a_reload(review):
    page = review()
    page.keyboard.type("aazt")
    expect_statuses(page, "Accepted", "Therapeutic", "", "")
    page.reload()
    page.keyboard.type("zz")
    expect(page.locator("#saving")).to_contain_text("Saved: undo Cisplatin → Kidney Diseases")
    expect_statuses(page, "", "", "", "")


def test_a_stale_tab_gets_a_conflict_and_overwrites_nothing(review):
    page = review()
    stale = page.context.new_page()
    stale.goto(page.url)
    page.keyboard.press("a")
    expect_statuses(page, "Accepted", "", "", "")
    release = hold(stale, DECIDE)
    stale.keyboard.type("r1n")
    release()
    expect(stale.locator("#failure")).to_contain_text("changed in another tab")
    expect_statuses(stale, "Accepted", "", "", "")
    assert (stale.url, page.decisions()) == (page.url, ["accept"])
    stale.keyboard.press("Enter")
    stale.keyboard.type("kr")
    expect_statuses(stale, "Rejected", "", "", "")


def test_a_lost_connection_is_loud_and_loses_nothing(review):
    page = review()
    held = []
    page.route(DECIDE, lambda route: route.continue_() if held else held.append(route))
    page.keyboard.type("arn")
    expect_statuses(page, "Saving…", "Saving…", "", "")
    # Playwright runs the route's handler only while it is being called.
    wait_until(lambda: page.title() and held, "the request")
    held[0].abort()
    expect(page.locator("#failure")).to_contain_text("Not saved: accept Cisplatin → Kidney Diseases")
    page.keyboard.type("aa")
    expect_statuses(page, "Not saved", "Not saved", "", "")
    assert_accessible(page)
    page.keyboard.press("Enter")
    expect_statuses(page, "Accepted", "Rejected", "", "")
    assert page.decisions() == ["accept", "reject"]


def test_a_retry_after_a_lost_reply_saves_once(review):
    page = review()
    page.route(DECIDE, lambda route: (route.fetch(), route.abort()), times=1)
    page.keyboard.press("a")
    page.get_by_role("button", name="Retry").click()
    expect_statuses(page, "Accepted", "", "", "")
    assert page.decisions() == ["accept"]


def test_a_decision_waits_for_a_curator_who_was_signed_out(review):
    page = review()
    page.context.clear_cookies()
    page.keyboard.press("a")
    expect(page.locator("#failure")).to_contain_text("signed out")
    sign_in(page.context.new_page(), "lead")
    page.get_by_role("button", name="Retry").click()
    expect_statuses(page, "Accepted", "", "", "")


def test_notes_back_reopen_skip_and_nothing_to_curate(review):
    page = review()
    page.keyboard.type("cRats only, <b>at</b> 5 mg\na")
    expect_statuses(page, "Accepted · note", "", "", "")
    page.keyboard.press("x")
    expect(page.locator("#failure")).to_contain_text("Not done: mark it as nothing to curate")
    page.keyboard.type("\nf")
    expect(page.locator("#abstract")).to_contain_text("900000002")
    page.keyboard.press("p")
    expect(page.get_by_text("You marked this as needing the full text.")).to_be_visible()
    page.keyboard.press("k")
    expect(page.locator(".selected .record")).to_contain_text("Rats only, <b>at</b> 5 mg")
    page.keyboard.press("o")
    expect(page.locator("#place")).to_contain_text("0 of 2 finished")
    page.keyboard.press("s")
    expect(page.locator("#abstract")).to_contain_text("900000002")
    page.keyboard.press("x")
    expect(page.get_by_text("Nothing is waiting for you")).to_be_visible()
    assert_accessible(page)


def test_a_selection_after_astral_characters_is_stored_in_code_points(review, api):
    page = review(ASTRAL.encode())
    expect(page.locator("#abstract")).to_contain_text("𝑝 < 0.05 & <b>n</b> = 9")
    page.keyboard.press("a")
    expect(page.locator(".status")).to_have_text("Accepted")
    select_words(page, "acute kidney injury")
    page.get_by_role("button", name="Add a mention").click()
    expect(page.get_by_role("option").first).to_contain_text("Acute Kidney Injury")
    expect(page.get_by_role("option").first).to_contain_text("under Renal Insufficiency")
    assert_accessible(page)
    page.get_by_role("radio", name="Disease").check()
    page.get_by_role("button", name="Save", exact=True).click()
    expect(page.locator("#mention [role=alert]")).to_contain_text("Choose a concept")
    page.get_by_role("option").first.click()
    page.keyboard.press("Enter")
    expect(page.locator("#abstract mark")).to_have_text(["acute ", "kidney injury"])
    expect(page.locator("#scoring")).to_be_hidden()
    page.keyboard.press("l")
    expect(page.locator("#less-likely .selected .score")).to_have_text("20%")
    expect_statuses(page, "Accepted")
    [added] = [m for m in api.get(page.url.split("/", 3)[3]).json()["mentions"] if m["origin"] == "curator"]
    assert (added["start"], added["end"], added["ids"]) == (69, 88, ["D058186"])


def test_mentions_are_added_relinked_and_removed_by_keyboard(review):
    page = review(ASTRAL.encode())
    page.keyboard.type("amfits\n")
    page.get_by_label("Wherever these words stand").check()
    page.get_by_role("combobox", name="Concept").fill("D012640")
    page.keyboard.press("Enter")
    expect(page.get_by_role("button", name="Save", exact=True)).to_be_focused()
    page.keyboard.press("Enter")
    expect(page.locator("#abstract mark")).to_have_text(["kidney injury", "fits", "fits"])
    expect(page.locator("#scoring")).to_be_hidden()
    page.keyboard.press("l")
    expect(page.locator("#less-likely .selected .score")).to_have_text("20%")

    page.keyboard.press("e")
    page.keyboard.press("ArrowRight")
    expect(page.locator("#card")).to_contain_text("Kidney Diseases")
    assert_accessible(page)
    page.keyboard.type("\nacute kidney injury\n")
    expect(page.get_by_role("button", name="Save", exact=True)).to_be_focused()
    page.keyboard.press("Enter")
    expect_statuses(page, "Accepted · accept again to confirm")
    expect(page.get_by_text("Disease not found in this text")).to_be_visible()

    page.locator("#abstract mark").last.click()
    page.get_by_role("button", name="Remove").click()
    expect(page.locator("#abstract mark")).to_have_text(["kidney injury", "fits"])


def test_a_missed_pair_is_added_undecided_and_selected(review):
    page = review()
    page.keyboard.type("+halop\n")
    expect(page.get_by_role("combobox", name="Disease")).to_be_focused()
    page.keyboard.type("tremor\n")
    expect(page.get_by_role("button", name="Add", exact=True)).to_be_focused()
    assert_accessible(page)
    page.keyboard.press("Enter")
    expect(page.locator(".selected .names")).to_have_text("Haloperidol → Tremor")
    assert page.decisions() == []
    page.keyboard.press("a")
    expect_statuses(page, "", "", "", "", "Accepted")


def test_a_pmid_can_be_given(review):
    page = review(pubtator(document("draft")))
    page.keyboard.type("iabc\n")
    expect(page.locator("#pmid [role=alert]")).to_contain_text("PMID: Enter a whole number")
    page.get_by_role("textbox", name="PMID").fill("900000777")
    page.keyboard.press("Enter")
    expect(page.get_by_role("link", name="PMID 900000777")).to_be_visible()


@pytest.mark.parametrize(
    ("key", "heading"), [("?", "Keys"), ("g", "Guidelines"), ("w", "Knowledge attention")]
)
def test_help_is_one_key_away_and_takes_no_verdicts(review, key, heading):
    page = review()
    page.keyboard.type(f"{key}a")
    expect(page.get_by_role("dialog", name=heading)).to_be_visible()
    assert_accessible(page)
    page.keyboard.press("Escape")
    page.keyboard.press("r")
    expect_statuses(page, "Rejected", "", "", "")


def test_new_scores_move_neither_the_selection_nor_a_verdict(review):
    page = review()
    release = hold(page, "**/scores/")

    def as_if_the_worker_were_slower(route):
        page_text = route.fetch().text().replace("data-editable", "data-editable data-awaits-scores")
        route.fulfill(body=page_text, content_type="text/html; charset=utf-8")

    page.route(page.url, as_if_the_worker_were_slower, times=1)
    page.locator("#title mark").first.click()
    page.get_by_role("button", name="Remove").click()
    expect_statuses(page, "", "")
    page.get_by_role("button", name="Haloperidol → Seizures").click()
    release()
    expect(page.locator("[data-awaits-scores]")).to_have_count(0)
    page.keyboard.press("a")
    expect_statuses(page, "", "Accepted")
