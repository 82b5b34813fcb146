"""Packing, encodings, recognition and limits, which all formats share."""

import gzip
import io
import lzma
import tracemalloc
import zipfile

import pytest

from cid_model.formats import Record, Refused, limits, read, read_documents, read_records
from tests.reading import case, parse, places, stream

RECORD = "1|t|Lead at 5 µg.\n1|a|We saw Sjögren’s signs.\n1\t21\t30\tSjögren’s\tDisease\tD012859\n\n"
FILLER = "2|t|A note.\n2|a|" + "Nothing to see. " * 60 + "\n\n"


def zipped(text):
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as packer:
        packer.writestr("articles.pubtator", text)
    return archive.getvalue()


@pytest.mark.parametrize("text", [RECORD, *(case(number).decode() for number in (2, 3, 15))])
@pytest.mark.parametrize(
    "save",
    [
        pytest.param(lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"), id="Notepad"),
        pytest.param(lambda text: text.replace("\n", "\r").encode(), id="CR"),
        pytest.param(lambda text: text.encode("utf-16"), id="PowerShell"),
        pytest.param(lambda text: text.encode("utf-16-be"), id="UTF-16 without a mark"),
        pytest.param(lambda text: text.rstrip().encode(), id="no last line end"),
        pytest.param(lambda text: gzip.compress(text.encode()), id="gzip"),
        pytest.param(lambda text: gzip.compress(gzip.compress(text.encode())), id="gzip twice"),
        pytest.param(lambda text: lzma.compress(text.encode()), id="xz"),
    ],
)
def test_a_file_as_people_save_it(text, save):
    assert parse(save(text)) == parse(text)


def test_windows_1252_is_read_with_a_note():
    documents, (note,) = parse(RECORD.encode("cp1252"))
    assert (documents, note.level) == (parse(RECORD)[0], "note")


def test_letters_that_first_appear_late_in_a_file():
    documents, problems = parse(FILLER * 1200 + RECORD)
    assert (documents[-1:], problems) == (parse(RECORD)[0], [])
    documents, problems = parse((FILLER * 1200 + RECORD).encode("cp1252"))
    assert (len(documents), places(problems)) == (1201, [(3601, "1", "warning")])
    assert "Save the file as UTF-8" in problems[0].message


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b" \n\n", "empty"),
        (gzip.compress(RECORD.encode())[:-12], "damaged or cut short"),
        (zipped(RECORD), "not a text file .application/zip"),
        (b"%PDF-1.7\n" + bytes(range(256)), "not a text file .application/pdf"),
        ("<article><front/></article>", "root element is 'article'"),
        ("<PubmedArticleSet></PubmedArticleSet>", "no article"),
        ('{"detail": "Not found"}', "not a BioC document"),
        ("1\tCID\tD002945\tD007674\n", "no lines with titles"),
        ("name,age,town\nAda,36,London. And a good many more words than that.\n", "not recognised"),
        ("just a few words", "not recognised"),
    ],
    ids=lambda value: value if isinstance(value, str) else "bytes",
)
def test_other_files_are_refused_with_the_cause(content, cause):
    with pytest.raises(Refused, match=cause):
        parse(content)


def test_text_that_quotes_another_format_does_not_mislead():
    assert parse("pmid,title,abstract\n1,A|t|B,C\n")[0][0].title == "A|t|B"
    assert parse("1|t|PMID, title, abstract, and more\n")[0][0].title == "PMID, title, abstract, and more"


def test_the_stream_need_not_seek_and_stays_open():
    class Pipe:
        def read(self, size):
            return source.read(min(size, 7))

    source = stream(gzip.compress(RECORD.encode()))
    assert list(read(Pipe())) == parse(RECORD)[0]
    source.seek(0)
    assert list(read(source)) == parse(RECORD)[0]
    assert not source.closed


def test_articles_before_a_break_in_the_packing_are_kept():
    packed = gzip.compress(FILLER.encode() * 3000, compresslevel=0)
    found = []
    with pytest.raises(Refused, match="cut short"):
        found.extend(read(stream(packed[:-1000])))
    assert len(found) > 2000


def article(chemicals, diseases):
    kinds = ["Chemical"] * chemicals + ["Disease"] * diseases
    mentions = "".join(f"1\t{2 * i}\t{2 * i + 1}\tx\t{kind}\tD{i:06}\n" for i, kind in enumerate(kinds))
    return f"1|t|{'x ' * len(kinds)}\n{mentions}\n"


def test_a_hundred_chemicals_by_a_hundred_diseases_are_allowed():
    relations = "".join(f"1\tCID\tD{c:06}\tD{d:06}\n" for c in range(100) for d in range(100, 200))
    (document,), problems = parse(article(100, 100) + relations)
    assert (len(document.mentions), len(document.relations), problems) == (200, 10_000, [])


@pytest.mark.parametrize(
    ("record", "cause"),
    [
        ("1|t|" + "x" * 100_001 + "\n", "100,000 characters"),
        (article(5_001, 0), "5,000 mentions"),
        (article(201, 200), "40,000 pairs"),
        ("1|t|x\n" + "1\tCID\tD000001\tD000002\n" * 50_001, "50,000 mentions and relations"),
        ("1" * 65 + "|t|x\n", "64 characters"),
    ],
    ids=["characters", "mentions", "pairs", "annotations", "id"],
)
def test_an_article_past_a_limit_costs_only_itself(record, cause):
    (document,), (problem,) = parse(record + FILLER)
    assert (document.id, problem.line, problem.level) == ("2", 1, "error")
    assert cause in problem.message


@pytest.mark.parametrize("start", ["1|t|", '{"passages": "', "<collection><document>", "TY  - JOUR\nAB  - "])
def test_an_endless_record_is_refused(start):
    with pytest.raises(Refused, match="limit of 16 MB"):
        parse(start + "x" * (3 * limits.MAX_RECORD_BYTES))


def test_a_file_past_the_size_limit_is_refused_before_it_is_read(tmp_path):
    with (tmp_path / "sparse").open("wb") as file:
        file.truncate(limits.MAX_FILE_BYTES + 1)
    with pytest.raises(Refused, match="limit of 1,024 MB"):
        next(read_documents(tmp_path / "sparse"))


def test_unpacking_is_bounded(monkeypatch):
    bomb = gzip.compress(b"1|t|x\n") + gzip.compress((b" " * 65_535 + b"\n") * 64) * 8
    with pytest.raises(Refused, match="500 times its size"):
        parse(bomb)
    monkeypatch.setattr(limits, "MAX_UNPACKED_BYTES", 2 * limits.MB)
    with pytest.raises(Refused, match="unpacked file is over the limit of 2 MB"):
        parse(bomb)


def test_a_file_of_nothing_but_problems_is_given_up():
    with pytest.raises(Refused, match="10,000 problems in a row"):
        parse("1|t|x\n\n" + "junk\n" * 20_000)


@pytest.mark.parametrize(
    ("start", "record", "end"),
    [
        ("", "1|t|{}\n\n", ""),
        ("<collection>", "<document><passage><text>{}</text></passage></document>", "</collection>"),
        ('{"documents": [', '{{"passages": [{{"text": "{}"}}]}},', "]}"),
        ("", "PMID- 1\nAB  - {}\n\n", ""),
        ("pmid,title,abstract\n", '1,x,"{}"\n', ""),
    ],
    ids=["PubTator", "XML", "JSON", "MEDLINE", "CSV"],
)
def test_memory_does_not_grow_with_the_file(start, record, end):
    parse(RECORD)  # Loads the encoding detector's tables.
    source = stream(start + record.format("word " * 6_000) * 1_000 + end)
    tracemalloc.start()
    try:
        assert sum(isinstance(item, Record) for item in read_records(source)) == 1_000
        assert tracemalloc.get_traced_memory()[1] < 10 * limits.MB
    finally:
        tracemalloc.stop()
