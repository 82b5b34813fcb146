"""The guide's examples, generated requests and the reference page, against a running site."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from cid_model.knowledge.ctd import read_ctd
from tests.browser.chromium import chromium, new_context
from tests.fake_services import FakeServices
from tests.word_model import CISPLATIN, KIDNEY, document, pubtator

GUIDE = (Path(__file__).parents[2] / "docs/api.md").read_text()
ARTICLES = pubtator(document(101), document(102))


@pytest.fixture(scope="module")
def site(new_site, word_model_environment):
    with FakeServices() as fake:
        ncbi = {"PUBTATOR_URL": fake.pubtator_url, "EUTILS_URL": fake.eutils_url}
        with new_site(**ncbi, **word_model_environment, CURATOR_API_HEAVY_RATE="500/second") as site:
            yield site.start()


@pytest.fixture(scope="module")
def api(site):
    return site.add_user("lead")


@pytest.fixture
def run_example(site, api, tmp_path):
    def run(language, *interpreter):
        [code] = re.findall(rf"```{language}\n(.*?)```", GUIDE, re.DOTALL)
        (tmp_path / "articles.pubtator").write_bytes(ARTICLES)
        env = os.environ | {"CURATOR_URL": site.url, "CURATOR_TOKEN": api.token}
        return subprocess.check_output(
            [*interpreter, "-c", code], cwd=tmp_path, env=env, text=True, timeout=300
        )

    return run


def test_the_curl_example(run_example, tmp_path):
    run_example("bash", "bash", "-euo", "pipefail")
    with (tmp_path / "accepted.tsv").open("rb") as export:
        assert [(row.chemical, row.disease, *row.pmids) for row in read_ctd(export)] == [
            (CISPLATIN, KIDNEY, 101)
        ]


def test_the_python_example(run_example):
    assert run_example("python", sys.executable).splitlines() == [
        "101 Cisplatin Kidney Diseases 0.7",
        "102 Cisplatin Kidney Diseases 0.7",
        "4 candidates",
    ]


def test_a_chunked_body_is_refused_rather_than_read_as_empty(api):
    assert api.post("collections/", data=iter([b"name=Chunked"])).json()["error"]["code"] == "length_required"


def test_generated_requests_get_no_server_error_and_replies_match_the_schema(site, api, tmp_path):
    collection = api.new_collection()
    job = api.wait(api.upload(collection, ARTICLES))["id"]
    candidate = api.every(f"collections/{collection}/candidates/")[0]
    api.post(f"candidates/{candidate['id']}/decisions/", json={"verdict": "accept"}).raise_for_status()
    snapshot = api.post(f"collections/{collection}/snapshots/", json={}).json()["id"]
    # With real keys in the paths, requests get past the access rule to the code behind it.
    keys = {
        "collection": collection,
        "job": job,
        "article": candidate["article"],
        "candidate": candidate["id"],
        "snapshot": snapshot,
    }
    settings = "".join(f'"path.{name}_id" = {key}\n' for name, key in keys.items())
    (tmp_path / "schemathesis.toml").write_text(f"[parameters]\n{settings}")
    command = [
        *[Path(sys.executable).with_name("schemathesis"), "run", f"{site.url}/api/schema/"],
        *["--header", f"Authorization: Token {api.token}", "--phases=coverage,fuzzing", "--seed=1"],
        f"--max-examples={os.environ.get('CID_FUZZ_EXAMPLES', 10)}",
        "--checks=not_a_server_error,response_schema_conformance,status_code_conformance",
        *["--suppress-health-check=all", "--request-timeout=120", "--no-color"],
    ]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    print(result.stdout, result.stderr)
    assert result.returncode == 0


def test_the_reference_page_works_offline_under_the_content_security_policy(site, api):
    with chromium() as browser:
        page = new_context(browser, site).new_page()
        requested, errors = [], []
        page.on("request", lambda request: requested.append(request.url))
        page.on("console", lambda message: message.type == "error" and errors.append(message.text))
        page.goto("/api/docs/")
        page.get_by_role("button", name="Authorize").click()
        page.get_by_label("auth-input").or_(page.get_by_label("Value")).fill(f"Token {api.token}")
        page.get_by_role("button", name="Apply credentials").click()
        page.get_by_role("button", name="Close", exact=True).last.click()
        page.get_by_text("Create a collection").click()
        page.get_by_role("button", name="Try it out").click()
        page.locator("textarea").fill('{"name": "From the page"}')
        page.get_by_role("button", name="Execute").click()
        expect(page.locator(".live-responses-table")).to_contain_text('"role": "lead"')
        found = Axe().run(page)
    assert all(url.startswith(site.url) for url in requested)
    assert not errors
    serious = [v["id"] for v in found.response["violations"] if v["impact"] in ("serious", "critical")]
    assert not serious, found.generate_report()
