import os
from contextlib import ExitStack, contextmanager
from pathlib import Path

import pytest
from django.db import connection

from curator.accounts.members import create_collection, set_role
from curator.accounts.models import Role, User
from tests.services import Postgres, Redis
from tests.site import PASSWORD, Site
from tests.word_model import write_bundle

pytest_plugins = ["tests.pipeline"]

DATABASE_FIXTURES = {"db", "transactional_db", "live_server", "new_site"}


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Mark the tests that follow DATABASE_URL, so that `-m database` reruns only those."""
    for item in items:
        if item.get_closest_marker("django_db") or DATABASE_FIXTURES & set(item.fixturenames):
            item.add_marker("database")


@pytest.fixture(scope="session")
def corpora():
    folder = os.environ.get("CID_CORPORA")
    if not folder or not Path(folder).is_dir():
        pytest.skip("CID_CORPORA does not name a folder of corpora")
    return Path(folder)


@pytest.fixture(scope="session")
def postgres():
    with Postgres() as server:
        yield server


@pytest.fixture
def redis_server():
    with Redis() as server:
        yield server


@pytest.fixture(scope="session")
def new_site(request, tmp_path_factory):
    """`with new_site() as site` gives an unstarted site on the kind of database that this run tests."""

    @contextmanager
    def make(**environment):
        with ExitStack() as stack:
            if connection.vendor == "postgresql":
                environment["DATABASE_URL"] = request.getfixturevalue("postgres").new_database()
                environment["CELERY_BROKER_URL"] = stack.enter_context(Redis()).url
            yield stack.enter_context(Site(tmp_path_factory.mktemp("site"), **environment))

    return make


@pytest.fixture(scope="session")
def word_model_environment(tmp_path_factory):
    """For a site whose worker scores with `tests.word_model`, so that a test knows each pair's score."""
    return {
        "DJANGO_SETTINGS_MODULE": "tests.faults.settings",
        "PYTHONPATH": str(Path(__file__).parents[1]),
        "CURATOR_MODEL_DIR": str(write_bundle(tmp_path_factory.mktemp("model") / "words")),
    }


@pytest.fixture(scope="module")
def site(new_site):
    """A running site with a worker and no account, shared by a module's tests."""
    with new_site() as site:
        yield site.start()


@pytest.fixture
def lead(db):
    return User.objects.create_user("lead", password=PASSWORD)


@pytest.fixture
def collection(lead):
    return create_collection(lead, "Kidney injury")


def _member(collection, username, role):
    user = User.objects.create_user(username, password=PASSWORD)
    set_role(collection, user, role)
    return user


@pytest.fixture
def curator1(collection):
    return _member(collection, "curator1", Role.CURATOR)


@pytest.fixture
def curator2(collection):
    return _member(collection, "curator2", Role.CURATOR)


@pytest.fixture
def viewer(collection):
    return _member(collection, "viewer", Role.VIEWER)


@pytest.fixture
def stranger(db):
    return User.objects.create_user("stranger", password=PASSWORD)


@pytest.fixture
def administrator(db):
    return User.objects.create_superuser("administrator", password=PASSWORD)
