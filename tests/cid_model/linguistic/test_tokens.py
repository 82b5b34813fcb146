from itertools import pairwise

from hypothesis import given, settings
from hypothesis import strategies as st

from cid_model.documents import CHEMICAL, DISEASE, Document, Mention
from cid_model.linguistic.text import WORD
from cid_model.linguistic.tokens import closest_sentences, tokenize
from tests.papers import article


def test_a_mention_is_one_token_and_punctuation_stands_alone():
    title, abstract = tokenize(article("Aspirin-induced acute kidney injury.", "A 2.3-fold rise."), WORD)
    assert [token.concealed for token in title.tokens] == ["drug", "-", "induced", "disease", "."]
    assert [token.text for token in abstract.tokens] == ["A", "2", ".", "3", "-", "fold", "rise", "."]


def test_closest_sentences():
    assert closest_sentences([0, 3, 5], [5, 3]) == [3, 5]
    assert closest_sentences([0, 7], [2, 6]) == [6, 7]


@settings(derandomize=True, deadline=None)
@given(st.text("aB1 .()-é", max_size=12), st.text("aB1 .()-é", min_size=1, max_size=60), st.data())
def test_every_mention_is_in_one_token_and_tokens_never_overlap(title, abstract, data):
    text = f"{title} {abstract}"
    spans = data.draw(st.sets(st.tuples(st.integers(0, len(text) - 1), st.integers(1, 9), st.booleans())))
    mentions = {
        Mention(start, min(start + n, len(text)), text[start : start + n], CHEMICAL if kind else DISEASE)
        for start, n, kind in spans
    }
    tokens = [t for s in tokenize(Document("", title, abstract, tuple(mentions)), WORD) for t in s.tokens]
    placed = [mention for token in tokens for mention in token.mentions]
    assert len(placed) == len(mentions)
    assert set(placed) == mentions
    assert all(one.end <= other.start for one, other in pairwise(tokens))
    assert all(text[token.start : token.end] == token.text for token in tokens)
