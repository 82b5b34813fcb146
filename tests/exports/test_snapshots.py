import hashlib

import pytest
from django.core.exceptions import ValidationError

from curator.accounts.members import create_collection
from curator.exports.snapshots import download, take_snapshot
from curator.extraction.editing import set_pmid
from curator.review.decisions import decide, undo
from tests.team import ctd_rows, exported, pair
from tests.word_model import CISPLATIN, KIDNEY, SEIZURES, document

MARKER = "marker/mechanism"


@pytest.fixture
def articles(add_articles):
    return add_articles(*map(document, (1, 2, 3)))


def content(snapshot):
    response = download(snapshot)
    with response.file_to_stream as file:
        return file.read()


def test_a_snapshot_keeps_its_bytes_and_checksum(lead, collection, articles):
    decide(lead, pair(articles[0]), "accept")
    snapshot = take_snapshot(lead, collection, "ctd-tsv")
    undo(lead, pair(articles[0]))

    kept = content(snapshot)

    assert ctd_rows(kept) == [(CISPLATIN, KIDNEY, MARKER, (1,))]
    assert (snapshot.sha256, snapshot.size) == (hashlib.sha256(kept).hexdigest(), len(kept))
    assert (snapshot.created_by, snapshot.rows) == (lead, 1)


def test_supplements_chain_and_a_changed_type_is_new(lead, collection, articles):
    def supplement(since):
        snapshot = take_snapshot(lead, collection, "ctd-tsv", since=since)
        return snapshot, [(kind, pmids) for _, _, kind, pmids in ctd_rows(content(snapshot))]

    decide(lead, pair(articles[0]), "accept")
    first, _ = supplement(None)
    decide(lead, pair(articles[1]), "accept")
    second, rows = supplement(first)
    assert rows == [(MARKER, (2,))]

    decide(lead, pair(articles[1]), "therapeutic")
    decide(lead, pair(articles[2]), "accept")
    assert supplement(second)[1] == [(MARKER, (3,)), ("therapeutic", (2,))]
    assert exported(collection, "pubtator", since=second).count(b"|t|") == 2


def test_a_relation_is_new_once_its_article_has_a_pmid(lead, collection, add_articles):
    [draft] = add_articles(document("draft"))
    decide(lead, pair(draft), "accept")
    earlier = take_snapshot(lead, collection, "evidence-tsv")
    assert take_snapshot(lead, collection, "evidence-tsv", since=earlier).rows == 0
    set_pmid(draft, lead, 4)
    assert ctd_rows(exported(collection, since=earlier)) == [(CISPLATIN, KIDNEY, MARKER, (4,))]


def test_new_to_ctd_goes_by_evidence_type(lead, collection, articles, load_ctd):
    with pytest.raises(ValidationError, match="CTD is not loaded"):
        exported(collection, new_to_ctd=True)
    load_ctd(
        (CISPLATIN, KIDNEY, MARKER, "7"),
        (CISPLATIN, SEIZURES, "therapeutic", "7"),
        (CISPLATIN, SEIZURES, "", "8"),
    )
    for article, verdict in zip(articles, ["accept", "therapeutic"], strict=False):
        decide(lead, pair(article), verdict)
        decide(lead, pair(article, disease=SEIZURES), verdict)

    assert ctd_rows(exported(collection, new_to_ctd=True)) == [
        (CISPLATIN, KIDNEY, "therapeutic", (2,)),
        (CISPLATIN, SEIZURES, MARKER, (1,)),
    ]


def test_another_collections_snapshot_is_no_baseline(lead, collection):
    foreign = take_snapshot(lead, create_collection(lead, "Other"), "ctd-tsv")
    with pytest.raises(ValidationError, match="not one of this collection"):
        take_snapshot(lead, collection, "ctd-tsv", since=foreign)
