import pytest

from tests.browser.chromium import chromium, new_context, sign_in


@pytest.fixture(scope="module")
def browser():
    # Not for the whole session: Playwright's event loop would make Django refuse later tests' queries.
    with chromium() as browser:
        yield browser


@pytest.fixture
def open_page(browser, site):
    """`open_page("lead")` is a browser of its own, signed in. A script error or CSP breach fails it."""
    contexts, errors = [], []

    def note_breach(message):
        if "Content Security Policy" in message.text:
            errors.append(message.text)

    def open_page(username=None, **options):
        context = new_context(browser, site, **options)
        contexts.append(context)
        # Chromium turns interception on some time after a test asks, so a quick request would slip past the
        # test's route. Any route keeps it on from the start.
        context.route("**/never-requested", lambda route: route.abort())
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
