import pytest

from tests.reading import parse, spans

TITLE = "Lead at 5 µg and the 𝛽 cell."
ABSTRACT = "Lead ≥ 3 µg gave anemia. Later, much more Lead gave no anemia but colic."
TEXT = f"{TITLE} {ABSTRACT}"
TRUE = [(0, 4), (29, 33), (46, 52), (71, 75), (84, 90), (95, 100)]
GAP = len(TITLE) + 1


def read(mentions, title=TITLE, abstract=ABSTRACT):
    lines = "".join(f"1\t{start}\t{end}\t{words}\tDisease\tD000740\n" for start, end, words in mentions)
    (document,), problems = parse(f"1|t|{title}\n1|a|{abstract}\n{lines}")
    return spans(document), problems


@pytest.mark.parametrize(
    "count",
    [
        pytest.param(lambda at, _: len(TEXT[:at].encode()), id="bytes"),
        pytest.param(lambda at, _: len(TEXT[:at].encode("utf-16-le")) // 2, id="utf-16"),
        pytest.param(lambda at, _: at + 1, id="from one"),
        pytest.param(lambda at, is_end: at - is_end, id="inclusive end"),
        pytest.param(lambda at, is_end: at + (not is_end), id="from one, inclusive end"),
        pytest.param(lambda at, _: at - (at >= GAP), id="no gap"),
        pytest.param(lambda at, _: at + (at >= GAP), id="gap of two"),
        pytest.param(lambda at, _: at + 2 * (at > 60) + 2 * (at >= GAP), id="drift"),
    ],
)
def test_offsets_counted_in_another_way_are_repaired(count):
    found, problems = read([(count(start, False), count(end, True), TEXT[start:end]) for start, end in TRUE])
    assert found == [(start, end, TEXT[start:end]) for start, end in TRUE]
    assert problems


def test_offsets_counted_from_the_abstract():
    true = [(start, end, TEXT[start:end]) for start, end in TRUE if TEXT[start:end] != "Lead"]
    assert read([(start - GAP, end - GAP, words) for start, end, words in true])[0] == true


@pytest.mark.parametrize(
    ("mention", "cause"),
    [
        ((65, 71, "anemia"), "one clear place"),  # Halfway between two.
        ((46, 52, "nausea"), "one clear place"),  # Not in the text.
        ((46, 52, "kidney injury"), "one clear place"),  # A whole word, but another.
        ((94, 97, "col"), "one clear place"),  # Only within a word.
        ((52, 46, "x"), "one clear place"),
        ((400, 405, "colic"), "outside the text"),  # From the body of a full text.
    ],
)
def test_a_mention_that_its_text_does_not_settle_is_reported(mention, cause):
    found, (problem,) = read([(0, 4, "Lead"), mention])
    assert found == [(0, 4, "Lead")]
    assert problem.line == 4
    assert cause in problem.message


@pytest.mark.parametrize(
    ("words", "given"),
    [("b-blocker", "β‑blocker"), ("beta-blocker", "β-blocker"), ("Sjogren", "Sjögren"), ("Lead", "lead")],
)
def test_another_spelling_stays_in_place(words, given):
    found, (problem,) = read([(2, 2 + len(words), given)], f"A {words} trial.")
    assert (found, problem.level) == ([(2, 2 + len(words), words)], "note")


def test_concept_names_in_place_of_the_words():
    names = [
        (0, 4, "Lead"),
        (29, 33, "Lead compounds"),
        (46, 52, "Anemia, Toxic"),
        (95, 100, "Abdominal Pain"),
    ]
    found, problems = read(names)
    assert [words for _, _, words in found] == ["Lead", "Lead", "anemia", "colic"]
    assert [(problem.line, problem.level) for problem in problems] == [
        (line, "warning") for line in (4, 5, 6)
    ]


def test_many_mentions_of_a_full_text_take_one_line_of_the_report():
    found, (problem,) = read([(500 + 10 * index, 504 + 10 * index, "Lead") for index in range(6_000)])
    assert found == []
    assert "and 5,999 more are outside the text" in problem.message
