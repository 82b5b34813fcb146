from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import html

from curator.web.highlights import Mark, highlight


def test_nested_marks_after_astral_characters_are_exact():
    marks = [Mark(2, 21, "Disease", 0), Mark(8, 21, "Disease", 1)]
    assert highlight("𝛽 acute kidney injury <b>", marks) == (
        '𝛽 <mark class="disease" data-mentions="0">acute </mark>'
        '<mark class="disease nested" data-mentions="0 1">kidney injury</mark> &lt;b&gt;'
    )


@settings(derandomize=True, deadline=None)
@given(st.text("a𝛽<&\"' ", min_size=1, max_size=30), st.data())
def test_each_mark_covers_exactly_its_words_within_any_window(text, data):
    spans = st.lists(st.integers(0, len(text)), min_size=2, max_size=2, unique=True).map(sorted)
    marks = [Mark(*span, "Chemical", key) for key, span in enumerate(data.draw(st.lists(spans, max_size=6)))]
    start, end = data.draw(spans)
    page = html.fromstring(f"<pre>{highlight(text, marks, start, end)}</pre>")
    assert page.text_content() == text[start:end]
    for mark in marks:
        pieces = [piece.text for piece in page if str(mark.key) in piece.get("data-mentions").split()]
        assert "".join(pieces) == text[max(mark.start, start) : min(mark.end, end)]
