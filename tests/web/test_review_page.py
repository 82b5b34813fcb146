import json
import re
from dataclasses import replace
from pathlib import Path

import pytest
from lxml import html

from cid_model.documents import CHEMICAL, DISEASE, Document, Mention
from cid_model.formats import read_documents
from curator.extraction.editing import add_pair
from curator.extraction.models import Prediction
from curator.review.decisions import decide
from curator.review.queue import finish, next_article
from tests.word_model import CATALEPSY, CISPLATIN, KIDNEY, SEIZURES, document

CASES = Path(__file__).parents[1] / "cases"


@pytest.fixture
def read(client):
    def read(user, article, query="?pairs=100"):
        client.force_login(user)
        response = client.get(f"/articles/{article.pk}/{query}")
        assert response.status_code == 200
        return html.fromstring(response.text)

    return read


def texts(page, name):
    return [" ".join(element.text_content().split()) for element in page.find_class(name)]


def crowded(chemicals, diseases):
    names = [(CHEMICAL, f"C{n:06}") for n in range(chemicals)] + [
        (DISEASE, f"D{n:06}") for n in range(diseases)
    ]
    mentions = (Mention(7 + 8 * n, 14 + 8 * n, name, kind, (name,)) for n, (kind, name) in enumerate(names))
    return Document(
        str(900000000 + len(names)), "Crowd.", " ".join(name for _, name in names), tuple(mentions)
    )


def test_the_page_holds_the_text_exactly_whatever_its_markup(read, lead, add_articles):
    [given] = read_documents(CASES / "14-astral-and-overlap.pubtator")
    given = replace(given, abstract=given.abstract + " METHODS: Two  spaces </script>.")
    page = read(lead, *add_articles(given))
    assert page.get_element_by_id("title").text_content() == given.title
    assert page.get_element_by_id("abstract").text_content() == given.abstract
    assert [mark.text for mark in page.get_element_by_id("abstract").iter("mark")] == [
        "acute ",
        "kidney injury",
    ]
    assert texts(page, "label") == ["METHODS:"]


def test_a_composite_mention_belongs_to_each_of_its_concepts(read, lead, add_articles):
    page = read(lead, *add_articles(*read_documents(CASES / "07-extra-columns-composite.pubtator")))
    mentions = json.loads(page.get_element_by_id("mentions").text).values()
    assert [[c["id"] for c in mention["concepts"]] for mention in mentions if mention["parts"]] == [
        ["D007674", "D008107"]
    ]


def test_each_pair_has_one_badge_and_the_stored_weights(read, lead, add_articles, load_ctd):
    load_ctd((CISPLATIN, KIDNEY, "marker/mechanism", "1|2|900000001"), (CISPLATIN, SEIZURES, "", ""))
    own, other = add_articles(document(900000001), document(900000002))
    assert texts(read(lead, own), "tags") == ["CTD already has it from this paper", "New to CTD"]
    page = read(lead, other)
    assert texts(page, "tags") == ["In CTD from other papers", "New to CTD"]
    assert texts(page, "weights") == ["marker/mechanism0.753 papersnull0.25", "null1.00no papers"]
    assert texts(page, "lift")[0] == "Text alone 70% → with knowledge 80%"
    assert "CTD infers a link through 1 gene," in texts(page, "pair")[1]


def test_the_quotes_name_both_ends_of_the_pair(read, lead, add_articles):
    [article] = add_articles(document(1, "Seizures.", "Seizures again. Cisplatin. Cisplatin, seizures."))
    sentences = [[10, 25, 0.4], [0, 9, 0.3], [26, 36, 0.2], [37, 57, 0.1]]
    for count, quotes in ((3, ["Seizures again.", "Cisplatin."]), (4, ["Cisplatin, seizures."])):
        Prediction.objects.update(sentences=sentences[:count])
        assert [quote.text_content() for quote in read(lead, article).iter("blockquote")] == quotes


def test_without_ctd_there_is_no_badge(read, lead, add_articles):
    page = read(lead, *add_articles(document(1)))
    assert texts(page, "tags") == ["", ""]
    assert "scores use the text alone" in page.text_content()


def test_features_the_hypernym_step_and_probably_treats_are_shown(read, lead, add_articles):
    [article] = add_articles(document(1))
    Prediction.objects.update(attention={}, features=[["word=causes", 1.5], ["negated", -0.25]])
    Prediction.objects.filter(predicted=True).update(set_aside_for=SEIZURES)
    Prediction.objects.filter(predicted=False).update(probably_treats=True, therapeutic_score=0.8)
    page = read(lead, article)
    assert texts(page, "features")[0] == "word=causes+1.50negated-0.25"
    assert texts(page, "tags") == ["Set aside: Seizures is more specific", "Probably treats (80%)"]
    assert not page.xpath("//details[@id='less-likely']")


def test_the_files_relation_is_shown_undecided_even_without_its_mention(read, lead, add_articles):
    page = read(lead, *add_articles(*read_documents(CASES / "18-mention-beyond-text.pubtator")))
    assert texts(page, "tags") == ["The file says: causes Disease not found in this text"]
    assert page.find_class("record")[0].get("data-verdict") is None


def test_the_teams_evidence_is_not_called_ctds(read, lead, add_articles):
    [first] = add_articles(document(1))
    decide(lead, first.candidates.get(predicted=True), "accept")
    page = read(lead, *add_articles(document(2)))
    assert texts(page, "weights")[0] == "marker/mechanism0.751 by your teamnull0.25"
    assert "Your team accepted this as marker/mechanism in 1 other article." in texts(page, "pair")[0]


def test_a_blind_reader_sees_nothing_of_the_other_until_both_finish(
    read, collection, curator1, curator2, add_articles
):
    collection.double_review_percent = 100
    collection.save()
    [article] = add_articles(document(1))
    next_article(curator1, collection)
    decide(curator1, article.candidates.get(predicted=True), "accept", note="Table 2 settles it")
    finish(curator1, article, "done")
    page = read(curator2, article)
    assert "Blind double review" in page.text_content()
    assert not re.search(
        "curator1|Table 2|accepted", html.tostring(page.get_element_by_id("pairs"), encoding=str)
    )
    decide(curator2, article.candidates.get(predicted=True), "reject")
    finish(curator2, article, "done")
    [record, _] = texts(read(curator2, article), "record")
    assert record.startswith("Curators disagree")
    assert record.endswith("curator1 Accept Table 2 settles it")


def test_a_viewer_gets_no_controls_and_takes_no_lease(read, viewer, add_articles):
    [article] = add_articles(document(1))
    assert not read(viewer, article).xpath(
        "//*[@data-editable or @data-command='accept' or @data-command='finish']"
    )
    assert not article.readings.exists()


def test_a_second_curator_is_told_who_has_the_article(read, curator1, curator2, add_articles):
    [article] = add_articles(document(1))
    read(curator1, article)
    assert "curator1 is reviewing this article now" in read(curator2, article).text_content()


def test_less_likely_pairs_come_when_asked_for_but_decided_and_linked_ones_always(read, lead, add_articles):
    [article] = add_articles(crowded(10, 20))
    assert len(read(lead, article, "").find_class("pair")) == 10
    *_, linked, decided = article.candidates.order_by("pk")
    decide(lead, decided, "accept")
    page = read(lead, article, f"?pair={linked.pk}")
    assert [pair.get("id") for pair in page.find_class("pair")] == [f"pair-{linked.pk}", f"pair-{decided.pk}"]
    assert "198 less likely pairs" in page.text_content()
    assert len(read(lead, article, "?pairs=200").find_class("pair")) == 200


def test_a_page_is_bounded_when_everything_is_predicted(read, lead, add_articles):
    [article] = add_articles(crowded(10, 20))
    article.candidates.update(predicted=True)
    last = article.candidates.latest("pk")
    decide(lead, last, "reject")
    page = read(lead, article, "")
    assert [pair.get("id") for pair in page.find_class("pair")][100:] == [f"pair-{last.pk}"]
    assert "99 less likely pairs" in page.text_content()


def test_a_blind_reader_is_not_shown_what_the_other_added(read, collection, curator1, curator2, add_articles):
    collection.double_review_percent = 100
    collection.save()
    [article] = add_articles(document(1))
    next_article(curator1, collection)
    before = texts(read(curator2, article), "pair-list")
    for disease in (SEIZURES, CATALEPSY):
        add_pair(article, curator1, CISPLATIN, disease)
    assert texts(read(curator2, article), "pair-list") == before
    assert len(read(curator1, article, "").find_class("pair")) == 3


@pytest.mark.parametrize(
    "query", ["?pair=x&pairs=-1", f"?pair={10**30}&pairs={10**30}", "?order=x&state=x&q=%00"]
)
def test_a_mangled_address_still_opens_the_article(read, lead, add_articles, query):
    assert len(read(lead, *add_articles(document(1)), query).find_class("pair")) == 1
