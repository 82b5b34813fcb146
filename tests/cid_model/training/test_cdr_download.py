import io
import zipfile

import pytest

from cid_model.formats import Refused, read_documents
from cid_model.formats.pubtator import format_document
from cid_model.training import cdr_download
from cid_model.training.cdr_download import SPLITS, download_cdr
from tests.fake_services import WEB_PAGE, FakeServices
from tests.papers import article

TEXTS = {
    name: format_document(article("Aspirin-induced fever.", "A case.", [("aspirin", "fever")], id=str(pmid)))
    for pmid, name in enumerate(SPLITS, 1)
}


def archive(texts):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as files:
        for name, text in texts.items():
            files.writestr(f"CDR_Data/CDR.Corpus.v010516/{name}", text)
            files.writestr(f"__MACOSX/CDR_Data/CDR.Corpus.v010516/._{name}", b"\0")
    return content.getvalue()


@pytest.fixture
def server():
    with FakeServices() as fake:
        yield fake


def download(server, body, target):
    server.ctd_body = body  # Served for any file under that address.
    return download_cdr(target, f"{server.ctd_url}/CDR_Data.zip")


def test_the_three_splits_land_where_the_configs_look(server, tmp_path):
    written = download(server, archive(TEXTS), tmp_path)
    assert written == [tmp_path / f"cdr/{split}.pubtator" for split in ("train", "dev", "test")]
    assert [document.id for path in written for document in read_documents(path)] == ["1", "2", "3"]
    assert set((tmp_path / "cdr").iterdir()) == set(written)


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (WEB_PAGE, "whole zip archive"),
        (archive(TEXTS)[:-30], "whole zip archive"),
        (archive(dict(list(TEXTS.items())[:2])), "CDR_TestSet"),
        (
            archive(TEXTS | {"CDR_TestSet.PubTator.txt": "9|t|A title\n9|a|No labels.\n"}),
            "no labelled articles",
        ),
    ],
    ids=["web page", "cut short", "a split missing", "no labels"],
)
def test_a_bad_download_leaves_an_earlier_one_alone(server, tmp_path, body, cause):
    before = {path: path.read_bytes() for path in download(server, archive(TEXTS), tmp_path)}
    with pytest.raises(Refused, match=cause):
        download(server, body, tmp_path)
    assert {path: path.read_bytes() for path in (tmp_path / "cdr").iterdir()} == before


def test_an_error_reply_is_named(server, tmp_path):
    server.fail("ctd", 503)
    with pytest.raises(Refused, match="503"):
        download(server, archive(TEXTS), tmp_path)


def test_an_oversized_archive_is_refused(server, tmp_path, monkeypatch):
    monkeypatch.setattr(cdr_download, "MAX_BYTES", 100)
    with pytest.raises(Refused, match="far larger"):
        download(server, archive(TEXTS), tmp_path)
