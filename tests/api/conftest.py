import pytest
from django.core.cache import cache
from rest_framework.test import APIClient

from curator.accounts.tokens import create_token
from tests.word_model import document


class Client(APIClient):
    def __init__(self, user):
        super().__init__()
        self.default_format = "json"
        self.credentials(HTTP_AUTHORIZATION=f"Token {create_token(user, 'test')}")

    def generic(self, method, path, *arguments, **options):
        path = path if path.startswith(("/", "http")) else f"/api/v1/{path}"
        return super().generic(method, path, *arguments, **options)

    def results(self, path, **query):
        response = self.get(path, query)
        assert response.status_code == 200, response.content
        return response.json()["results"]


@pytest.fixture(autouse=True)
def _forget_throttles():
    cache.clear()


@pytest.fixture
def client_of(db):
    return Client


@pytest.fixture
def api(lead):
    return Client(lead)


@pytest.fixture
def base(collection):
    return f"collections/{collection.pk}/"


@pytest.fixture
def articles(add_articles):
    """Each has one predicted pair and one unlikely pair."""
    return add_articles(
        document(101), document(102), document(103, "Haloperidol causes catalepsy.", "No seizures.")
    )


@pytest.fixture
def candidate(articles):
    return articles[0].candidates.get(predicted=True)
