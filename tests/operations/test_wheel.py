import subprocess
import sys
from pathlib import Path

import requests

from cid_model.knowledge.ctd import read_ctd
from tests.site import Site
from tests.word_model import CISPLATIN, KIDNEY, document, pubtator


def test_the_wheel_runs_the_main_job_outside_the_checkout(tmp_path):
    # pip builds the wheel and installs it. Only its dependencies come from this environment.
    target = tmp_path / "installed"
    options = [
        "--quiet",
        "--no-deps",
        "--no-index",
        "--no-build-isolation",
        "--no-compile",
        f"--target={target}",
    ]
    subprocess.run([sys.executable, "-m", "pip", "install", *options, Path(__file__).parents[2]], check=True)

    folder = tmp_path / "A user's données #1"
    with Site(folder, [target / "bin/cid-curator"], PYTHONPATH=str(target)).start() as site:
        assert site.shell("from django.conf import settings; print(settings.BASE_DIR)") == str(
            target / "curator"
        )
        assert "password" in requests.get(site.welcome_link).text
        assert requests.get(f"{site.url}/static/css/base.css").ok

        api = site.add_user("lead")
        collection = api.new_collection()
        plain = b"2|t|Cisplatin nephrotoxicity.\n2|a|Cisplatin caused seizures in rats.\n"
        job = api.wait(api.upload(collection, pubtator(document(1)) + plain))
        assert job["state"] == "succeeded", job["error"]
        candidates = f"collections/{collection}/candidates/?chemical={CISPLATIN}"
        assert api.every(f"{candidates}&pmid=2")  # The shipped tagger found these.
        [pair] = api.every(f"{candidates}&pmid=1&disease={KIDNEY}")
        assert 0 < pair["score"] <= 1
        api.post(f"candidates/{pair['id']}/decisions/", json={"verdict": "accept"})
        export = api.get(f"collections/{collection}/export/?layout=ctd-tsv", stream=True).raw
        assert [(row.chemical, row.disease, *row.pmids) for row in read_ctd(export)] == [
            (CISPLATIN, KIDNEY, 1)
        ]
    assert (site.data_dir / "broker.sqlite3").exists()
