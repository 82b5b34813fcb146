"""Chromium, driven as a user drives it."""

import os
import shutil
from contextlib import contextmanager

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect, sync_playwright

from tests.services import unavailable
from tests.site import PASSWORD

PATIENCE = 60_000  # Milliseconds. A worker's first job waits for the model to load.
expect.set_options(timeout=PATIENCE)


@contextmanager
def chromium():
    path = shutil.which(os.environ.get("CHROMIUM", "chromium"))
    if path is None:
        unavailable("Chromium is not installed. Set CHROMIUM if it has another name.")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=["--disable-gpu"])


def new_context(browser, site, **options):
    context = browser.new_context(
        **{"base_url": site.url, "viewport": {"width": 1366, "height": 850}} | options
    )
    context.set_default_timeout(PATIENCE)
    return context


def sign_in(page, username, password=PASSWORD):
    page.goto("/sign-in/")
    page.get_by_label("Username").fill(username)
    page.get_by_label("Password").fill(password)
    page.keyboard.press("Enter")
    page.wait_for_url("/")


def create_first_account(page, site, username):
    page.goto(site.welcome_link)
    page.get_by_label("Username").fill(username)
    page.get_by_label("Password", exact=True).fill(PASSWORD)
    page.get_by_label("Password confirmation").fill(PASSWORD)
    page.keyboard.press("Enter")
    page.wait_for_url("/")


def hold(page, pattern):
    """Keep requests from the server until the returned function is called."""
    held, is_open = [], []
    page.route(pattern, lambda route: route.continue_() if is_open else held.append(route))

    def release():
        is_open.append(True)
        for route in held:
            route.continue_()

    return release


def assert_accessible(page):
    """No axe violation of any weight, and no sideways scrolling at 1,024 px, in light and in dark."""
    size = page.viewport_size
    page.set_viewport_size({"width": 1024, "height": 768})
    for scheme in ("dark", "light"):
        page.emulate_media(color_scheme=scheme, reduced_motion="reduce")
        found = Axe().run(page)
        assert not found.violations_count, f"{page.url} in {scheme}:\n{found.generate_report()}"
    assert page.evaluate("document.documentElement.scrollWidth") <= 1024
    page.set_viewport_size(size)
