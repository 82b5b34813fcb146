from pathlib import Path

import pytest

from tests import word_model
from tests.browser.chromium import chromium, new_context, sign_in


@pytest.fixture(scope="module")
def browser():
    # Not for the whole session: Playwright's event loop would make Django refuse later tests' queries.
    with chromium() as browser:
        yield browser


@pytest.fixture(scope="module")
def word_model_environment(tmp_path_factory):
    """For a site whose worker scores with `tests.word_model`, so that a test knows each pair's rank."""
    return {
        "DJANGO_SETTINGS_MODULE": "tests.faults.settings",
        "PYTHONPATH": str(Path(__file__).parents[2]),
        "CURATOR_MODEL_DIR": str(word_model.write_bundle(tmp_path_factory.mktemp("model") / "words")),
    }


@pytest.fixture
def open_page(browser, site):
    """`open_page("lead")` is a browser of its own, signed in. A script error or a CSP breach fails the test."""
    contexts, errors = [], []

    def note_breach(message):
        if "Content Security Policy" in message.text:
            errors.append(message.text)

    def open_page(username=None, **options):
        context = new_context(browser, site, **options)
        contexts.append(context)
        context.on("weberror", lambda error: errors.append(error.error.stack))
        context.on("console", note_breach)
        page = context.new_page()
        if username:
            sign_in(page, username)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not errors
