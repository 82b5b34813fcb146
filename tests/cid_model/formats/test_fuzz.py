"""Any bytes give documents, located problems or a refusal. FUZZ_RUNS lengthens the run."""

import gzip
import json
import os
import random
import re
from contextlib import suppress

import pytest

from cid_model.formats import Problem, Refused, bioc_writer, limits, pubtator, read
from cid_model.knowledge.ctd import read_ctd
from tests.reading import CASES, case, parse, stream

RUNS = int(os.environ.get("FUZZ_RUNS", "100"))
SAMPLES = {path.name: path.read_bytes() for path in sorted(CASES.iterdir())} | {
    "medline": b"PMID- 1\nTI  - Lead in\n      mice.\nDP  - 2020\nLID - 10.1000/a [doi]\nAB  - Anemia.\n\n"
    * 2,
    "ris": b"TY  - JOUR\nTI  - Lead.\nAB  - We saw\nanemia.\nAN  - 1\nDB  - PubMed\nER  - \n\n" * 2,
    "csv": b'PMID,Title,Abstract,Year\n1,"Lead, again","We saw\n""anemia"".",2020\n2,B,C,\n',
    "tsv": b'PMID\tTitle\n1\t"Lead"\n2.0\tB\n',
    "pmids": b"PMID: 1, 2\n1. 3\nhttps://pubmed.ncbi.nlm.nih.gov/4/\n",
    "prose": b"Title: Lead in mice\nWe saw anemia in most of the mice.\nPMID: 1\n",
    "written": "".join(bioc_writer.format_xml(parse(case(7))[0])).encode(),
}
PIECES = [
    *(bytes([byte]) for byte in b"\t\n\r\0\xff |,;\"'<>&[]{}#-+:\\"),
    *(
        text.encode()
        for text in ("²", "٣", "𝛽", "\ufeff", "\u2028", "\uffff", "\\ud800", "\\u0000", "9" * 5000)
    ),
    *(b"-1", b"1e999", b"null", b"|t|", b"|a|", b"<!--", b"<![CDATA[", b"</document>", b"&#0;", b"[" * 2000),
]
ODD_VALUES = [
    None,
    True,
    -1,
    10**30,
    1.5,
    float("nan"),
    "",
    "x",
    "²",
    "\0\ud800",
    [],
    [[]],
    [{}],
    {},
    {"a": 1},
]
UNSTORABLE = re.compile("[\0-\x1f\ud800-\udfff]")


def damaged(content, chance):
    for _ in range(chance.randint(1, 4)):
        start = chance.randrange(len(content) + 1)
        end = start + chance.choice([0, 0, 1, 3, 30, len(content)])
        other = chance.choice(list(SAMPLES.values()))
        filling = chance.choice([b"", chance.choice(PIECES), other[chance.randrange(len(other)) :][:60]])
        content = content[:start] + chance.choice([filling, chance.choice(PIECES)]) + content[end:]
    return content


def check(content):
    documents = []
    with suppress(Refused):
        for item in read(stream(content)):
            if isinstance(item, Problem):
                assert item.line or item.level == "note"
                assert not UNSTORABLE.search(item.message + item.document_id)
                assert len(item.document_id) <= limits.MAX_ID_CHARACTERS
                continue
            documents.append(item)
            names = [name for m in item.mentions for name in (m.type, *m.ids, *m.parts)]
            names += [name for r in item.relations for name in (r.chemical, r.disease)]
            assert not UNSTORABLE.search("".join([item.id, item.text, item.journal, item.doi, *names]))
            for m in item.mentions:
                assert 0 <= m.start < m.end <= len(item.text)
                assert item.text[m.start : m.end] == m.text
    if documents:
        assert [d.text for d in parse("".join(bioc_writer.format_xml(documents)))[0]] == [
            d.text for d in documents
        ]
    for reader in (read_ctd, pubtator.read_relations):
        with suppress(Refused):
            assert not any(UNSTORABLE.search(str(item)) for item in reader(stream(content)))


@pytest.mark.parametrize("name", SAMPLES)
def test_damaged_files(name):
    chance = random.Random(name)
    for _ in range(RUNS):
        check(damaged(SAMPLES[name], chance))


def test_random_bytes_and_damaged_packing():
    chance = random.Random(0)
    for _ in range(RUNS):
        check(chance.randbytes(chance.randrange(200)))
        check(damaged(gzip.compress(case(6), mtime=0), chance))


def holders(value):
    if isinstance(value, dict | list):
        for key in list(value) if isinstance(value, dict) else range(len(value)):
            yield value, key
            yield from holders(value[key])


@pytest.mark.parametrize("number", [12, 13])
def test_json_with_any_value_in_any_place(number):
    whole, chance = json.loads(case(number)), random.Random(number)
    for holder, key in holders(whole):
        original = holder[key]
        for holder[key] in chance.sample(ODD_VALUES, min(len(ODD_VALUES), RUNS // 25)):
            check(json.dumps(whole))
        holder[key] = original
