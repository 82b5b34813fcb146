from dataclasses import replace

import numpy as np
import pytest

from cid_model.documents import CHEMICAL, DISEASE, Document, Mention
from cid_model.formats import Refused
from cid_model.knowledge.evidence import INFERRED, MARKER, THERAPEUTIC, EvidenceRow, Knowledge
from cid_model.knowledge.mesh import shipped_mesh
from cid_model.zheng.examples import RELATIONS, build_examples, count_papers, relation_slots
from cid_model.zheng.inferred import inferred_rows
from cid_model.zheng.text import marked, read_article
from cid_model.zheng.transe import train_transe, triples
from cid_model.zheng.vocabulary import Vocabulary
from tests.papers import IDS, article, case_report


def read(document):
    return read_article(document, shipped_mesh(), tagged=False)


def test_numbers_and_mentions_are_substituted_and_candidates_marked():
    (title,) = read(article("Aspirin (2.5 mg, 5HT) gave 12 rats fever and tremor")).sentences
    words = marked(title, [(CHEMICAL, IDS["aspirin"]), (DISEASE, IDS["tremor"])])
    assert " ".join(word.text for word in words) == (
        "ch_start ch_d001241 ch_end ( <number> mg , 5ht ) gave <number> rats "
        "ds_d005334 and ds_start ds_d014202 ds_end"
    )


def test_composite_unlinked_and_unseen_mentions():
    mentions = (
        Mention(0, 3, "Xyz", CHEMICAL),
        Mention(4, 19, "fever or tremor", DISEASE, (IDS["tremor"], IDS["fever"])),
    )
    (title,) = read(Document("", "Xyz fever or tremor now", "", mentions)).sentences
    vocabulary = Vocabulary(["ds_d005334"], [])
    words = [list(vocabulary.words)[row] for row in vocabulary.encode(title)[:, 0]]
    assert words == ["ch_", "ds_d005334", "ds_", "<unknown>"]


def test_an_article_too_large_to_read_for_each_pair_is_refused():
    mentions = tuple(Mention(n, n + 1, "x", (CHEMICAL, DISEASE)[n % 2], (f"X:{n}",)) for n in range(400))
    with pytest.raises(ValueError, match="40,000 pairs"):
        read(Document("1", "x" * 2000, "", mentions))


def test_a_sentence_without_markers_is_encoded_once_an_article():
    report = read(case_report("morphine", "aspirin", "fever", "asthma", "tremor"))
    examples = build_examples([report], Vocabulary([], []))
    rows = np.stack(examples.rows)
    assert rows.shape == (6, 5)
    assert [len(set(column)) for column in rows.T] == [4, 1, 4, 2, 2]
    assert examples.distances.tolist() == [0, 1, 1, 2, 0, 2]
    assert examples.labels.tolist() == [1, 0, 1, 0, 0, 0]


def test_own_curation_is_fed_only_under_the_papers_protocol():
    pair = IDS["aspirin"], IDS["fever"]
    rows = [(MARKER, (7,)), (THERAPEUTIC, (7, 8)), (INFERRED, ())]
    knowledge = Knowledge(EvidenceRow(*pair, *row) for row in rows)
    articles = [read(article("Aspirin and fever", id="7"))]

    def fed(*arguments, **options):
        return [RELATIONS[s] for s in relation_slots(count_papers(articles, *arguments, **options))[0]]

    assert fed(knowledge, RELATIONS) == ["null", THERAPEUTIC, INFERRED, "null"]
    assert fed(knowledge, RELATIONS, own_curation=True) == list(RELATIONS)
    assert fed(knowledge, [MARKER, THERAPEUTIC]) == ["null", THERAPEUTIC, "null", "null"]
    assert fed(None, RELATIONS) == ["null"] * 4
    articles = [read(replace(articles[0].document, id="9"))]
    assert fed(knowledge, RELATIONS) == list(RELATIONS)


def test_inferred_pairs_are_read_or_refused_by_line(tmp_path):
    path = tmp_path / "pairs.tsv"
    path.write_bytes(b"\xef\xbb\xbfD001241\tMESH:D005334\r\n\r\nD001241\t100100\r\n")
    assert list(inferred_rows(path, shipped_mesh())) == [
        EvidenceRow("D001241", disease, INFERRED, ()) for disease in ("D005334", "OMIM:100100")
    ]
    path.write_text("D001241\tD005334\naspirin\tfever\n")
    with pytest.raises(Refused, match="line 2"):
        list(inferred_rows(path, shipped_mesh()))


@pytest.mark.parametrize("line", ["D005334\tD001241", '"D001241","D005334"', "D001241;D005334"])
def test_inferred_pairs_are_read_as_a_spreadsheet_saves_them(tmp_path, line):
    path = tmp_path / "pairs.csv"
    path.write_text(line)
    assert list(inferred_rows(path, shipped_mesh())) == [EvidenceRow("D001241", "D005334", INFERRED, ())]


def test_a_known_disease_settles_the_order_of_an_inferred_pair(tmp_path):
    path = tmp_path / "pairs.tsv"
    path.write_text("D005334\tC999999999")
    assert list(inferred_rows(path, shipped_mesh())) == [EvidenceRow("C999999999", "D005334", INFERRED, ())]


def test_transe_puts_true_triples_closer_than_false_ones():
    rows = [
        EvidenceRow(f"C{c}", f"D{d}", MARKER, (1,)) for c in range(40) for d in range(40) if c % 4 == d % 4
    ]
    table = triples(rows)
    known, nulls = table[table[:, 1] == 0], table[table[:, 1] == 3]
    assert len(known) == len(rows)
    assert not set(map(tuple, known[:, ::2])) & set(map(tuple, nulls[:, ::2]))
    entities, relations = train_transe(table, 16)

    def distances(facts):
        return (entities[facts[:, 0]] + relations[0] - entities[facts[:, 2]]).norm(dim=1)

    assert distances(known).mean() < distances(nulls).mean() - 0.3
