"""Retake the lead's guide's pictures of the demo: `python -m tests.browser.team.screenshots`."""

import random
import tempfile
from datetime import timedelta
from pathlib import Path

from tests.browser.chromium import chromium, create_first_account, new_context
from tests.browser.screenshots import save
from tests.site import Site


def stage():
    """In the site's shell: two curators read six articles, and follow the model more often than not."""
    from django.utils import timezone

    from curator.accounts.members import set_role
    from curator.accounts.models import Collection, User
    from curator.review.decisions import decide
    from curator.review.models import Reason
    from curator.review.queue import finish

    collection, rng = Collection.objects.get(), random.Random(2)
    collection.double_review_percent = 100
    collection.save()
    for name in ("curator1", "curator2"):
        curator = User.objects.create_user(name)
        set_role(collection, curator, "curator")
        for article in collection.articles.order_by("pk")[:6]:
            for pair in article.candidates.order_by("pk"):
                doubts = pair.predicted and name == "curator2" and rng.random() < 0.25
                if doubts:
                    decide(
                        curator,
                        pair,
                        "reject",
                        reason=Reason.BACKGROUND,
                        note="The abstract doesn't show this.",
                    )
                elif pair.predicted:
                    decide(curator, pair, "accept")
                elif pair.score > 0.02:
                    decide(curator, pair, "reject", reason=rng.choice(Reason.values[:4]))
            finish(curator, article)
            earlier = timezone.now() - timedelta(days=rng.randrange(8))
            article.readings.filter(curator=curator).update(finished_at=earlier)


def main():
    with tempfile.TemporaryDirectory() as folder, Site(Path(folder)) as site, chromium() as browser:
        page = new_context(browser, site.start(), viewport={"width": 1280, "height": 900}).new_page()
        create_first_account(page, site, "lead")
        page.get_by_role("button", name="Try the demo").click()
        page.get_by_role("button", name="Start reviewing").wait_for()
        site.manage("shell", "-c", f"from {__spec__.name} import stage; stage()", PYTHONPATH=str(Path.cwd()))
        for name, path, height in [
            ("queue", "queue/", 795),
            ("adjudication", "adjudication/", 545),
            ("relation", "relations/pair/?chemical=D002945&disease=D058186", 600),
            ("dashboard", "dashboard/", 940),
        ]:
            page.set_viewport_size({"width": 1280, "height": height})
            page.goto(f"/collections/1/{path}")
            save(page, f"{name}.png")


if __name__ == "__main__":
    main()
