import json
import stat
from zipfile import ZipFile

import pytest
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.core.management import CommandError, call_command

from curator.accounts.models import User
from tests.site import Api, Site
from tests.word_model import CISPLATIN, KIDNEY, ctd_file, document, pubtator

NOTE = 'Back\\slash, "quotes",\ttab,\nline, \\N and 𝛼'


def contents(path):
    with ZipFile(path) as archive:
        return {
            name: [json.loads(line) for line in archive.open(name)]
            if name.startswith("tables/")
            else archive.read(name)
            for name in archive.namelist()
        }


def test_a_laptops_data_moves_to_postgresql_and_back_whole(
    tmp_path, postgres, redis_server, word_model_environment
):
    with Site(tmp_path / "laptop", **word_model_environment).start() as laptop:
        api = laptop.add_user("lead")
        (tmp_path / "ctd.tsv").write_bytes(ctd_file((CISPLATIN, KIDNEY, "marker/mechanism", "9")).read())
        laptop.manage("load_ctd", tmp_path / "ctd.tsv")
        collection = api.new_collection("Rénal")
        base = f"collections/{collection}"
        api.wait(api.upload(collection, pubtator(document(1), document(2), document(1), document("no-pmid"))))
        candidates = api.every(f"{base}/candidates/?predicted=true")
        for candidate in candidates:
            api.post(f"candidates/{candidate['id']}/decisions/", json={"verdict": "accept", "note": NOTE})
        snapshot = api.post(f"{base}/snapshots/", json={"layout": "evidence-tsv"}).json()
        paths = [f"{base}/{part}/" for part in ("articles", "candidates", "decisions", "jobs", "snapshots")]
        paths += [f"snapshots/{snapshot['id']}/file/", f"{base}/articles/?q=kidney"]
        before = [api.get(path).content for path in paths]
        first = tmp_path / "first.zip"
        assert laptop.manage("backup", first) == str(first)
    assert stat.S_IMODE(first.stat().st_mode) == 0o600
    assert snapshot["rows"] == len(contents(first)["tables/review.decision.jsonl"]) == 3

    services = {"DATABASE_URL": postgres.new_database(), "CELERY_BROKER_URL": redis_server.url}
    with Site(tmp_path / "server", **services, **word_model_environment) as server:
        server.manage("restore", first)
        server.manage("backup", tmp_path / "second.zip")
        api = Api(server.start().url, api.token)
        assert [json_or_bytes(api.get(path).content) for path in paths] == list(map(json_or_bytes, before))
        # New rows must not collide with the restored keys.
        assert api.wait(api.upload(collection, pubtator(document(3))))["state"] == "succeeded"
        assert api.post(f"candidates/{candidates[0]['id']}/undo/").status_code == 201

    back = Site(tmp_path / "back")
    back.manage("restore", tmp_path / "second.zip")
    back.manage("backup", tmp_path / "third.zip")
    assert contents(first) == contents(tmp_path / "second.zip") == contents(tmp_path / "third.zip")


def json_or_bytes(content):
    return json.loads(content) if content.startswith(b"{") else content


@pytest.fixture
def backup(transactional_db, tmp_path, settings):
    """Of one user and one file, which are then removed."""
    settings.MEDIA_ROOT = tmp_path / "files"
    User.objects.create_user("lead")
    default_storage.save("exports/one", ContentFile(b"kept"))
    path = call_command("backup", tmp_path)
    User.objects.all().delete()
    default_storage.delete("exports/one")
    return tmp_path / path


def rewritten(path, changes):
    with ZipFile(path) as old, ZipFile(path.with_name("changed.zip"), "w") as new:
        for name, content in ({name: old.read(name) for name in old.namelist()} | changes).items():
            new.writestr(name, content)
    return path.with_name("changed.zip")


def test_a_restore_never_overwrites(backup):
    default_storage.save("exports/one", ContentFile(b"another site's"))
    with pytest.raises(CommandError, match="has another exports/one"):
        call_command("restore", backup)
    default_storage.delete("exports/one")
    call_command("restore", backup)
    with pytest.raises(CommandError, match="already holds data"):
        call_command("restore", backup)


def test_a_move_can_keep_the_data_folder(backup):
    default_storage.save("exports/one", ContentFile(b"kept"))
    call_command("restore", backup)
    assert default_storage.listdir("exports")[1] == ["one"]
    assert User.objects.get().username == "lead"


def test_a_bad_backup_is_refused_and_leaves_nothing(backup):
    def refused(path, cause):
        with pytest.raises(CommandError, match=cause):
            call_command("restore", path)
        assert not User.objects.exists()
        assert not default_storage.exists("exports/one")

    refused(backup.with_name("absent.zip"), "No such file")
    refused(rewritten(backup, {"manifest.json": '{"format": 2, "version": "9.0"}'}), r"from CID Curator 9\.0")
    refused(rewritten(backup, {"files/../outside": "x"}), "damaged")
    changed = rewritten(backup, {"files/exports/two": "intact"})
    changed.write_bytes(changed.read_bytes().replace(b"intact", b"broken"))
    refused(changed, "damaged")
    backup.write_bytes(backup.read_bytes()[:-100])
    refused(backup, "damaged")
