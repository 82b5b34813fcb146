import io
import shutil
import tarfile
from pathlib import Path

import pytest
from django.core.exceptions import ValidationError

from curator.extraction.bundles import add_bundle, bundle_folder, current_model, switch_to
from curator.extraction.models import Bundle, Candidate
from curator.extraction.scoring import rescore, stale_articles
from curator.extraction.trials import start_trial
from tests.pipeline import finished
from tests.word_model import document, file, write_bundle

pytestmark = pytest.mark.usefixtures("word_model")


@pytest.fixture
def folder(tmp_path):
    return write_bundle(tmp_path / "eager", "eager", threshold=0.1)


def packed(folder, kind="zip"):
    return file(Path(shutil.make_archive(folder, kind, folder.parent, folder.name)).read_bytes(), "model")


@pytest.mark.parametrize("kind", ["zip", "gztar"])
def test_compare_switch_and_switch_back(collection, lead, administrator, add_articles, folder, kind):
    [article] = add_articles(document(1))
    bundle = add_bundle(administrator, packed(folder, kind))
    before = list(Candidate.objects.order_by("pk").values())
    trial = finished(start_trial(collection, lead, bundle, [article.pk]))
    assert list(trial.trial_scores.values_list("predicted", flat=True)) == [True, True]
    assert list(Candidate.objects.order_by("pk").values()) == before

    for chosen, name, predicted in ((bundle, "eager", 2), (None, "words", 1)):
        switch_to(chosen)
        assert (current_model().name, stale_articles(collection)) == (name, 1)
        finished(rescore(collection, lead))
        assert Candidate.objects.filter(predicted=True, prediction__model=name).count() == predicted


def test_a_bad_archive_is_refused_with_the_cause(administrator, folder, tmp_path):
    def refusal(upload):
        with pytest.raises(ValidationError) as error:
            add_bundle(administrator, upload)
        return error.value.messages[0]

    add_bundle(administrator, packed(folder))
    assert "named eager already" in refusal(packed(folder))
    assert "named words already" in refusal(packed(write_bundle(tmp_path / "same")))
    assert "not a whole zip or tar" in refusal(file(packed(folder).read()[:-30]))
    assert "not a whole zip or tar" in refusal(file(b"weights"))
    (folder / "weights.txt").write_text("changed")
    assert "weights.txt is missing or damaged" in refusal(packed(folder))
    (folder / "manifest.json").unlink()
    assert refusal(packed(folder)).startswith("This archive is not a model bundle")
    assert Bundle.objects.count() == 1


def test_paths_and_links_in_an_archive_are_not_followed(administrator, folder, tmp_path):
    archive = io.BytesIO()
    with tarfile.open(fileobj=archive, mode="w") as tar:
        tar.add(folder, "../up")
        link = tarfile.TarInfo("link")
        link.type, link.linkname = tarfile.SYMTYPE, str(tmp_path)
        tar.addfile(link)
    unpacked = bundle_folder(add_bundle(administrator, file(archive.getvalue())))
    assert sorted(path.name for path in unpacked.iterdir()) == ["manifest.json", "weights.txt"]
    assert not (unpacked.parent / "up").exists()
