"""Retake the docs' pictures of the demo: `python -m tests.browser.screenshots`."""

import io
import tempfile
from pathlib import Path

from PIL import Image

from tests.browser.chromium import chromium, create_first_account, new_context
from tests.site import Site

IMAGES = Path(__file__).parents[2] / "docs" / "images"


def save(page, name):
    """A palette keeps the file small, and these pages have few colours."""
    image = Image.open(io.BytesIO(page.screenshot(animations="disabled"))).convert("RGB")
    IMAGES.mkdir(exist_ok=True)
    image.quantize(256, Image.Quantize.MAXCOVERAGE, kmeans=3, dither=Image.Dither.NONE).save(
        IMAGES / name, optimize=True
    )


def main():
    with tempfile.TemporaryDirectory() as folder, Site(Path(folder)) as site, chromium() as browser:
        options = {"viewport": {"width": 1320, "height": 720}, "device_scale_factor": 1.25}
        page = new_context(browser, site.start(), **options).new_page()
        create_first_account(page, site, "curator1")
        page.get_by_role("button", name="Try the demo").click()
        page.get_by_role("button", name="Start reviewing").click()
        page.get_by_role("button", name="Cisplatin → Hearing Loss").click()
        page.keyboard.press("a")
        page.get_by_text("Saved: accept").wait_for()
        page.get_by_role("button", name="Cisplatin → Acute Kidney Injury").click()
        page.mouse.move(0, 0)
        save(page, "review.png")

        page.locator("#abstract mark", has_text="kidney disease").click()
        page.keyboard.type("renal insuff")
        page.get_by_role("option", name="Renal Insufficiency, Chronic").first.wait_for()
        page.mouse.move(0, 0)
        save(page, "fix-mention.png")


if __name__ == "__main__":
    main()
