import json

import pytest

from cid_model.bundle import MANIFEST, BundleError, Manifest, read_manifest, writing
from cid_model.extractor import load_extractor


@pytest.fixture
def bundle(tmp_path):
    with writing(tmp_path / "model", Manifest("first", "tagger", {})) as folder:
        (folder / "weights").write_bytes(b"123")
    return tmp_path / "model"


def test_a_damaged_file_is_named(bundle):
    (bundle / "weights").write_bytes(b"124")
    with pytest.raises(BundleError, match="weights is missing or damaged"):
        read_manifest(bundle)


@pytest.mark.parametrize(
    ("change", "cause"),
    [({"format_version": 3}, "upgrade"), ({"checksums": 3}, "not valid"), ({"x": 1}, "not valid")],
)
def test_a_wrong_manifest_is_refused(bundle, change, cause):
    (bundle / MANIFEST).write_text(json.dumps(json.loads((bundle / MANIFEST).read_text()) | change))
    with pytest.raises(BundleError, match=cause):
        read_manifest(bundle)


def test_a_failed_write_leaves_the_last_bundle(bundle):
    with pytest.raises(RuntimeError), writing(bundle, Manifest("second", "tagger", {})):
        raise RuntimeError
    assert read_manifest(bundle).name == "first"


def test_a_folder_of_other_files_is_never_replaced(bundle):
    with pytest.raises(BundleError, match="other files"), writing(bundle.parent, read_manifest(bundle)):
        pass
    assert bundle.exists()


def test_a_tagger_is_not_a_relation_model(bundle):
    with pytest.raises(BundleError, match="not a relation model"):
        load_extractor(bundle)
