import pytest
from lxml import html

from curator.corpus.models import Article
from curator.web import tally
from tests.word_model import document


@pytest.fixture
def listed(client, collection, lead):
    client.force_login(lead)

    def listed(query=""):
        page = html.fromstring(client.get(f"/collections/{collection.pk}/{query}").text)
        links = {link.text: link.get("href") for link in page.xpath("//nav[@aria-label='Pages']/a")}
        return [link.text for link in page.xpath("//a[@data-row]")], links

    return listed


def test_paging_visits_every_match_once_in_both_directions(listed, add_articles):
    titles = [f"{'Cisplatin' if n % 4 else 'Haloperidol'} {n}." for n in range(80)]
    add_articles(*(document(n + 1, title, "") for n, title in enumerate(titles)))
    pages = [listed("?q=cispl")]
    while "Next page" in pages[-1][1]:
        pages.append(listed(pages[-1][1]["Next page"]))
    assert [title for rows, _ in pages for title in rows] == [t for t in titles if "Cisplatin" in t]
    assert [listed(links["Previous page"]) for _, links in pages[1:]] == pages[:-1]


@pytest.mark.parametrize("query", ["?after=x", f"?before={10**30}", "?state=x&order=x", "?q=%00", "?pmid=-1"])
def test_a_mangled_address_lists_everything(listed, add_articles, query):
    add_articles(document(1))
    assert len(listed(query)[0]) == 1


def test_only_a_large_collections_tally_may_lag(collection, add_articles, monkeypatch):
    add_articles(document(1), document(2))
    assert tally.tally(collection).finished == 0
    Article.objects.filter(pmid=1).update(state="done")
    monkeypatch.setattr(tally, "LARGE", 2)
    assert tally.tally(collection).finished == 1
    Article.objects.update(state="done")
    lagging = tally.tally(collection).finished
    tally.cache.clear()
    monkeypatch.setattr(tally, "LARGE", 3)
    assert (lagging, tally.tally(collection).finished) == (1, 2)
