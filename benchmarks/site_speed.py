"""Drive the real site and print its speed and memory.

python -m benchmarks.site_speed CORPORA pages --articles 10000
python -m benchmarks.site_speed CORPORA ctd
python -m benchmarks.site_speed CORPORA scoring
"""

import argparse
import os
import re
import statistics
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psutil

from benchmarks import site_data
from benchmarks.site_rig import Reviewer, running
from tests.services import wait_until
from tests.site import PASSWORD

REVIEWERS = 8
TIMES = 150
PAIR = "chemical=D002945&disease=D007674"
PAGES = [
    *["", "?q=nephrotoxicity", "?q=the", "?q=cisplatin+rat", "?q=zzzzz", "?state=full_text", "?new=true"],
    *["?has_pmid=false", "?assigned=nobody", "imports/", "queue/", "dashboard/", "adjudication/", "export/"],
    *["relations/", "relations/?q=cisplatin", "relations/?disease=Kidney+Diseases", "relations/map/"],
    *[f"relations/pair/?{PAIR}", "members/", "settings/"],
]
API_LISTS = [
    *["articles/", "articles/?q=nephrotoxicity", "candidates/", "candidates/?predicted=true"],
    *[f"candidates/?{PAIR}", "candidates/?disease=D007674", "candidates/?outcome=disputed"],
    *[
        "candidates/?min_score=0.99",
        "candidates/?min_score=0.9999",
        "decisions/",
        "decisions/?verdict=unsure",
        "jobs/",
        "held/",
    ],
]


def show(name, figure):
    print(f"{name:<62} {figure}", flush=True)


def show_usage(name, usage):
    show(name, f"{usage.cpu:.1f} CPU s, {usage.wall:.1f} s, {usage.megabytes:.0f} MB")


def follow(api, job, ended=lambda job: job["finished_at"]):
    while not ended(status := api.get(f"jobs/{job}/").json()):
        assert not status["error"], status
        time.sleep(1)
    return status


def new_collection(rig, corpora):
    site = rig.site
    api = site.add_user("lead", administrator=True)
    collection = api.new_collection("Benchmark")
    site.shell(
        f"for n in range({REVIEWERS}): Membership.objects.create(collection_id={collection}, role='curator',"
        f" user=User.objects.create_user(f'curator{{n}}', password={PASSWORD!r}))"
    )
    site.manage("load_ctd", corpora / site_data.CURATED)
    return api, collection


def fill(rig, api, collection, path, articles):
    with rig.worker("default"), rig.metered() as usage:
        job = api.upload(collection, path.read_bytes())
        follow(api, job, lambda job: job["counts"].get("articles") == articles)
    show_usage(f"Import {articles:,} abstracts, prediction apart", usage)
    with rig.worker("default,model"):
        with rig.metered() as usage:
            assert follow(api, job)["state"] == "succeeded"
        show_usage("Score them with the stand-in model and store the results", usage)
    show("Candidates", rig.site.shell("print(f'{Candidate.objects.count():,}')"))


def review_in_bulk(rig, collection, articles):
    rig.site.shell(f"from benchmarks.site_data import review; review({collection}, {articles})")
    rig.settle()


def each(rig, name, actions):
    with rig.metered() as usage:
        for action in actions:
            action()
    show(name, f"{1000 * usage.cpu / len(actions):.1f} CPU ms, {1000 * usage.wall / len(actions):.1f} ms")


def hot_pages(rig, collection):
    reviewer, pairs, seen = Reviewer(rig.site, "curator0"), [], []

    def go_on():
        pairs.extend(reviewer.pairs()[:2])
        seen.append(reviewer.page.url.removeprefix(rig.site.url))
        reviewer.go_on()

    reviewer.start(collection)
    for _ in range(30):
        go_on()
    each(rig, "Finish an article and open the next (two requests)", [go_on] * TIMES)
    each(rig, "Open an article", [lambda url=url: reviewer.get(url) for url in seen])
    each(rig, "Save a decision", [lambda pair=pair: reviewer.decide(*pair) for pair in pairs])
    each(rig, "Article list", [lambda: reviewer.get(f"/collections/{collection}/")] * TIMES)
    show("First review page, cold cache", f"{page_weight(reviewer) / 1000:.0f} kB")


def page_weight(reviewer):
    """Bytes on the wire: the page, and all that it or its styles and scripts name."""
    total, wanted, fetched = 0, [reviewer.page.url.removeprefix(reviewer.base)], set()
    while wanted:
        if (url := wanted.pop()) not in fetched:
            fetched.add(url)
            reply = reviewer.get(url)
            total += int(reply.headers["Content-Length"])
            wanted += re.findall(r"""["'(](/static/[^"')#?]+)""", reply.text)
            relative = re.findall(r"""(?:from |import |url\()["']?(\.\.?/[^"')]+)""", reply.text)
            wanted += [os.path.normpath(Path(url).parent / name) for name in relative]
    return total


def work_for(seconds, reviewer, collection):
    """Two decisions and on to the next article, without pauses. Returns how long each decision took."""
    waits, end = [], time.perf_counter() + seconds
    reviewer.start(collection)
    # Without pauses, a reviewer can outrun the scoring and empty the queue.
    while time.perf_counter() < end and "/articles/" in reviewer.page.url:
        for pair in reviewer.pairs()[:2]:
            started = time.perf_counter()
            reviewer.decide(*pair)
            waits.append(time.perf_counter() - started)
        reviewer.go_on()
    return waits


def many_reviewers(rig, collection):
    reviewers = [Reviewer(rig.site, f"curator{n}") for n in range(REVIEWERS)]
    before = sum(reviewer.requests for reviewer in reviewers)
    with rig.metered() as usage, ThreadPoolExecutor(REVIEWERS) as pool:
        list(pool.map(lambda reviewer: work_for(15, reviewer, collection), reviewers))  # Any error raises.
    sent = sum(reviewer.requests for reviewer in reviewers) - before
    figure = f"{sent / usage.wall:.0f} requests/s, {1000 * usage.cpu / sent:.1f} CPU ms each, no errors"
    show("Eight reviewers without pauses", figure)


def every_list(rig, api, collection):
    lead, base = Reviewer(rig.site, "lead"), f"collections/{collection}/"
    pages = [
        "/",
        "/ctd/",
        "/status/",
        "/concepts/?q=kidn&type=Disease",
        *(f"/{base}{page}" for page in PAGES),
    ]
    for client, urls in ((lead, pages), (api, [base + path for path in API_LISTS])):
        for url in urls:
            with rig.metered() as usage:
                replies = [client.get(url) for _ in range(5)]
            assert all(reply.ok for reply in replies), url
            times = [1000 * reply.elapsed.total_seconds() for reply in replies]
            figure = (
                f"{statistics.median(times):.0f} ms, slowest {max(times):.0f}, {200 * usage.cpu:.0f} CPU ms"
            )
            show(f"  {url}", figure)


def exports(rig, api, collection):
    for layout in ("ctd-tsv", "evidence-tsv", "pubtator"):
        with rig.metered() as usage:
            reply = api.get(f"collections/{collection}/export/?layout={layout}", stream=True)
            reply.raise_for_status()
            lines = sum(block.count(b"\n") for block in reply.iter_content(1 << 16))
        show_usage(f"Export all, reviewed, as {layout} ({lines:,} lines)", usage)


def pages(rig, folder, options):
    api, collection = new_collection(rig, options.corpora)
    path = site_data.write_articles(options.corpora, folder / "articles", options.articles)
    fill(rig, api, collection, path, options.articles)
    review_in_bulk(rig, collection, options.articles // 2)
    hot_pages(rig, collection)
    many_reviewers(rig, collection)
    every_list(rig, api, collection)
    review_in_bulk(rig, collection, options.articles)
    exports(rig, api, collection)
    if not options.sqlite:
        show("Database", rig.sql("SELECT pg_size_pretty(pg_database_size(current_database()))"))


def ctd(rig, folder, options):
    api, _ = new_collection(rig, options.corpora)
    sample = site_data.write_articles(options.corpora, folder / "articles", 500).read_bytes()
    path = site_data.write_full_ctd(options.corpora, folder / "full.tsv.gz", 5_000_000)

    def worker_memory(name):
        with rig.worker("default,model") as worker:
            follow(api, api.upload(api.new_collection(), sample))
            show(name, f"{psutil.Process(worker.pid).memory_info().rss / 1e6:.0f} MB")

    worker_memory("A worker that has scored with the curated file, without a real model")
    lead = Reviewer(rig.site, "lead")
    with rig.worker("default"), rig.metered() as usage:
        lead.post("/ctd/upload/", files={"file": (path.name, path.read_bytes())})
        wait_until(lambda: rig.site.log.count("succeeded") == 2, "the load", 1800)
    show_usage("Load five million CTD rows", usage)
    worker_memory("The same worker with the full file")


def scoring(rig, folder, options):
    """With the shipped model."""
    api, collection = new_collection(rig, options.corpora)
    path = site_data.write_articles(options.corpora, folder / "articles", options.articles)
    reviewer = Reviewer(rig.site, "curator0")
    with rig.worker("default,model", CURATOR_MODEL_DIR=""):
        follow(api, api.upload(api.new_collection(), (options.corpora / "cdr/dev.pubtator").read_bytes()))
        with rig.metered() as usage:
            job = api.upload(api.new_collection(), b"".join(path.open("rb").readlines(4_000_000)))
            done = follow(api, job)["progress"]["done"]
        show_usage(f"Import and score {done:,} abstracts", usage)
        times = re.findall(rf"job {job} chunk .* model ([\d.]+) s, storing ([\d.]+) s", rig.site.log)
        model, storing = (sum(map(float, column)) for column in zip(*times, strict=True))
        show(
            "Storing, against the model's own time", f"{storing:.1f} s of {model:.1f}: {storing / model:.1%}"
        )

        job = api.upload(collection, path.read_bytes())
        follow(api, job, lambda job: job["progress"]["done"] >= 100)
        waits = sorted(work_for(15, reviewer, collection))
        assert api.post(f"jobs/{job}/cancel/").ok, "The job ended too soon: give more --articles."
    figure = f"{1000 * statistics.median(waits):.0f} ms, slowest {1000 * waits[-1]:.0f}"
    show(f"Save a decision during a job of {options.articles:,} abstracts", figure)


def main():
    parts = {part.__name__: part for part in (pages, ctd, scoring)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("corpora", type=lambda name: Path(name).resolve(), help="holds cdr/ and ctd/")
    parser.add_argument("part", choices=parts)
    parser.add_argument("--articles", type=int, default=10_000)
    parser.add_argument("--sqlite", action="store_true", help="instead of PostgreSQL and Redis")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch, running(Path(scratch), options.sqlite) as rig:
        parts[options.part](rig, Path(scratch), options)
    show("Load average over the last 1, 5 and 15 minutes", ", ".join(f"{n:.1f}" for n in os.getloadavg()))


if __name__ == "__main__":
    main()
