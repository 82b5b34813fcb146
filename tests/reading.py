"""Read small inputs in tests of the formats."""

import io
from pathlib import Path

from cid_model.formats import Problem, read

CASES = Path(__file__).parent / "cases"


def case(number):
    return next(CASES.glob(f"{number:02}-*")).read_bytes()


def stream(content):
    return io.BytesIO(content.encode() if isinstance(content, str) else content)


def split(items):
    """What a reader gave, as (results, problems)."""
    items = list(items)
    return [i for i in items if not isinstance(i, Problem)], [i for i in items if isinstance(i, Problem)]


def parse(content):
    """The documents and the problems, after checking that each mention covers its own words."""
    documents, problems = split(read(stream(content)))
    for document in documents:
        for mention in document.mentions:
            assert 0 <= mention.start < mention.end <= len(document.text)
            assert document.text[mention.start : mention.end] == mention.text
    return documents, problems


def spans(document):
    return [(mention.start, mention.end, mention.text) for mention in document.mentions]


def places(problems):
    return [(problem.line, problem.document_id, problem.level) for problem in problems]
