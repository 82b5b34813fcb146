import pytest

from tests.site import PASSWORD, Site


def test_an_account_and_its_token_can_be_made_before_the_first_start(tmp_path):
    site = Site(tmp_path, DJANGO_SUPERUSER_PASSWORD=PASSWORD)
    site.manage("createsuperuser", "--noinput", "--username=lead", "--email=")
    assert site.manage("create_token", "lead").startswith("cid_")


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ({"DATABASE_URL": "sqlite:////dev/null/database"}, "The database can't be used"),
        ({"CURATOR_URL": "curator.example"}, "Give a scheme and a host"),
    ],
)
def test_a_wrong_setting_gets_a_message_and_no_traceback(tmp_path, setting, message):
    site = Site(tmp_path, **setting)
    assert site.spawn("serve").wait(120) == 1
    assert message in site.log
    assert "Traceback" not in site.log


def test_the_web_process_does_without_torch(tmp_path):
    assert Site(tmp_path).shell("import sys, curator.wsgi; print('torch' in sys.modules)") == "False"


def test_the_migrations_match_the_models(tmp_path):
    assert Site(tmp_path).manage("makemigrations", "--check", "--dry-run") == "No changes detected"
