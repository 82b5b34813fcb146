from itertools import product

from hypothesis import given, settings
from hypothesis import strategies as st

from cid_model.knowledge.mesh import shipped_mesh
from cid_model.network.storage import SPECIAL_TOKENS, build_tokenizer
from cid_model.relations.batch import MOST_LINKS, collate
from cid_model.relations.inputs import MOST_MENTIONS, prepare
from tests.articles import ACUTE_KIDNEY_INJURY, KIDNEY_DISEASES, NAMES, article

texts = st.lists(st.sampled_from([*NAMES, "and", ". Then"]), max_size=12).map(" ".join)


def inputs(*abstracts):
    documents = [article("Lidocaine and seizures.", abstract) for abstract in abstracts]
    return prepare(documents, build_tokenizer(SPECIAL_TOKENS), shipped_mesh())


@settings(derandomize=True, deadline=None, max_examples=50)
@given(st.lists(texts, min_size=1, max_size=4))
def test_links_and_hierarchy_match_plain_loops(abstracts):
    articles = inputs(*abstracts)
    batch = collate(articles)
    pairs = [(n, chemical, disease) for n, a in enumerate(articles) for chemical, disease in a.pairs]
    owners = [(n, e) for n, a in enumerate(articles) for e in a.chemicals + a.diseases for _ in e.mentions]
    expected = [
        (index, left, right)
        for index, (n, chemical, disease) in enumerate(pairs)
        for left, right in product(range(len(owners)), repeat=2)
        if owners[left] == (n, chemical) and owners[right] == (n, disease)
    ]
    assert list(map(tuple, batch.links[:, :3].tolist())) == expected
    edges = {
        (i, j)
        for (i, general), (j, specific) in product(enumerate(pairs), repeat=2)
        if general[:2] == specific[:2]
        and (general[2].id, specific[2].id) == (KIDNEY_DISEASES, ACUTE_KIDNEY_INJURY)
    }
    assert set(map(tuple, batch.hierarchy.tolist())) == edges
    assert batch.features.isfinite().all()


def test_thousands_of_mentions_are_all_marked_but_thinned_for_pairing():
    (crowded,) = inputs("Lidocaine gave seizures. " * 3000 + "Haloperidol gave catalepsy.")
    assert (crowded.tokens[:, 1] > 0).sum() == 6004
    assert len(crowded.mentions) < 2 * MOST_MENTIONS
    assert set(crowded.mentions[:, 0]) == {0, 1, 2, 3}


def test_a_crowded_article_keeps_each_pairs_nearest_links():
    batch = collate(inputs("Lidocaine gave seizures. " * 250 + "Haloperidol gave catalepsy."))
    assert len(batch.links) <= MOST_LINKS
    assert set(batch.links[:, 0].tolist()) == {0, 1, 2, 3}
    first = batch.links[batch.links[:, 0] == 0]
    assert (batch.mentions[first[:, 1], 3] == batch.mentions[first[:, 2], 3]).sum() == 251
