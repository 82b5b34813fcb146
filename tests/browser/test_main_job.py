"""From the first account to the export, with the shipped model in a real worker."""

import gzip
import re

from playwright.sync_api import expect

from cid_model.knowledge.ctd import read_ctd
from tests.browser.chromium import assert_accessible, create_first_account
from tests.word_model import CISPLATIN, KIDNEY, ctd_file, document, pubtator

KIDNEY_PAIR = "Cisplatin → Kidney Diseases"


def drop(page, files):
    transfer = page.evaluate_handle(
        """files => {
            const transfer = new DataTransfer();
            for (const [name, bytes] of files) transfer.items.add(new File([new Uint8Array(bytes)], name));
            return transfer;
        }""",
        [[name, list(content)] for name, content in files.items()],
    )
    page.dispatch_event(".dropzone", "drop", {"dataTransfer": transfer})


def go_to_pair(page, name):
    """By keyboard, wherever the model has ranked it."""
    expect(page.locator(".selected")).to_be_visible()
    if page.locator("#less-likely:not([open])").count():
        page.keyboard.press("l")
        expect(page.locator("#less-likely .selected")).to_be_visible()
    names = page.locator(".pair .names").all_text_contents()
    page.keyboard.type("k" * len(names) + "j" * names.index(name))
    expect(page.locator(".selected .names")).to_have_text(name)


def test_from_the_first_account_to_the_export(open_page, site):
    page = open_page()
    create_first_account(page, site, "lead")
    assert_accessible(page)

    page.get_by_role("button", name="New collection").click()
    page.keyboard.type("Kidney injury\n")
    expect(page.locator(".dropzone")).to_be_visible()
    assert_accessible(page)
    lost_mention = b"900000202\t400\t413\tkidney injury\tDisease\tD007674\n"
    second = pubtator(document(900000202)).rstrip() + b"\n" + lost_mention
    drop(page, {"first.pubtator": pubtator(document(900000201)), "<i>second</i>.gz": gzip.compress(second)})
    expect(page.get_by_text("Succeeded")).to_be_visible()
    expect(page.locator(".report tbody tr")).to_have_text([re.compile(r"i>.gz\s+\d+\s+900000202\s.*outside")])
    assert_accessible(page)
    page.get_by_role("link", name="Articles").click()
    page.wait_for_url("**/collections/*/")
    articles = page.url
    page.keyboard.type("j\n")
    expect(page.get_by_text("scores use the text alone")).to_be_visible()
    expect(page.locator(".tags .badge")).to_have_count(0)

    page.goto("/ctd/")
    ctd = ctd_file((CISPLATIN, KIDNEY, "marker/mechanism", "900000171|900000172")).read()
    page.set_input_files("input[type=file]", {"name": "ctd.tsv", "mimeType": "text/plain", "buffer": ctd})
    expect(page.get_by_role("button", name="Rescore")).to_be_visible()
    assert_accessible(page)
    page.get_by_role("button", name="Rescore").click()
    page.get_by_role("button", name="Start reviewing").click()

    for finished in (0, 1):
        expect(page.locator("#place")).to_contain_text(f"{finished} of 2 finished")
        go_to_pair(page, KIDNEY_PAIR)
        expect(page.locator(".selected")).to_contain_text("In CTD from other papers")
        expect(page.locator(".selected .weights tr").first).to_have_text(
            re.compile(r"marker/mechanism\d\.\d\d2 papers")
        )
        assert_accessible(page)
        page.keyboard.press("a")
        go_to_pair(page, "Cisplatin → Seizures")
        page.keyboard.type("r2n")
    expect(page.get_by_text("Every article is finished")).to_be_visible()
    page.goto(articles)
    assert_accessible(page)

    page.get_by_role("link", name="Export", exact=True).click()
    with page.expect_download() as download:
        page.get_by_role("button", name="Export and download").click()
    with download.value.path().open("rb") as stream:
        rows = [(row.chemical, row.disease, row.type, row.pmids) for row in read_ctd(stream)]
    assert rows == [(CISPLATIN, KIDNEY, "marker/mechanism", (900000201, 900000202))]


def test_the_demo_shows_attention_weights_after_two_clicks(open_page, site):
    site.add_user("curator1")
    page = open_page("curator1")
    page.get_by_role("button", name="Try the demo").click()
    page.get_by_role("button", name="Start reviewing").click()
    expect(page.get_by_text("Invented text and knowledge")).to_be_visible()
    expect(page.locator(".selected .weights")).to_be_visible()
    weights = page.locator(".selected .weights td:nth-child(3)").all_text_contents()
    assert abs(sum(map(float, weights)) - 1) <= 0.02
    assert_accessible(page)


def test_pasted_text_is_tagged_and_scored(open_page, site):
    collection = site.add_user("curator2").new_collection()
    page = open_page("curator2")
    page.goto(f"/collections/{collection}/imports/")
    page.get_by_role("link", name="Paste text").click()
    page.get_by_label("Title").fill("Haloperidol-induced catalepsy in mice.")
    page.get_by_label("Abstract").fill("Haloperidol caused catalepsy\nin every animal.")
    assert_accessible(page)
    page.get_by_role("button", name="Import").click()
    page.get_by_role("button", name="Start reviewing").click()
    expect(page.locator(".selected .names")).to_have_text("Haloperidol → Catalepsy")
    expect(page.get_by_text("Without a PMID")).to_be_visible()
