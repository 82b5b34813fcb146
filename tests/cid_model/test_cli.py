import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest

from cid_model.cli import main
from cid_model.documents import CHEMICAL, DISEASE, Document, Mention, Relation
from cid_model.formats import read_documents
from cid_model.formats.pubtator import format_document
from tests.articles import CATALEPSY, HALOPERIDOL, LIDOCAINE, SEIZURES, article
from tests.fake_services import FakeServices

CASES = Path(__file__).parents[1] / "cases"
REPORT = article(
    "Lidocaine-induced seizures in a child.",
    "A boy with no history of catalepsy had seizures minutes after an injection of lidocaine.",
    causes=[(LIDOCAINE, CATALEPSY)],
)


@pytest.fixture
def predict(tmp_path):
    def run(text, *options):
        (tmp_path / "in").write_text(text)
        assert main(["predict", str(tmp_path / "in"), "-o", str(tmp_path / "out"), *options]) == 0
        return list(read_documents(tmp_path / "out"))

    return run


def ends(document):
    return [(relation.chemical, relation.disease) for relation in document.relations]


def test_predict_replaces_the_files_relations(predict):
    (written,) = predict(format_document(REPORT))
    assert (written.text, written.mentions) == (REPORT.text, REPORT.mentions)
    assert ends(written) == [(LIDOCAINE, SEIZURES)]
    assert 0.5 < written.relations[0].score <= 1


def test_predict_all_with_ctd(predict):
    (written,) = predict(
        format_document(REPORT), "--all", "--ctd", str(CASES / "17-ctd-curated-vs-inferred.tsv")
    )
    assert ends(written) == [(LIDOCAINE, SEIZURES), (LIDOCAINE, CATALEPSY)]


def test_predict_tags_plain_text(predict):
    (written,) = predict(f"{REPORT.title}\n{REPORT.abstract}\n")
    assert ends(written) == [(LIDOCAINE, SEIZURES)]


def test_predict_fetches_a_list_of_pmids(predict, monkeypatch, capsys):
    with FakeServices() as fake:
        fake.add(replace(REPORT, mentions=(), relations=()), pubtator=False)
        monkeypatch.setenv("PUBTATOR_URL", fake.pubtator_url)
        monkeypatch.setenv("EUTILS_URL", fake.eutils_url)
        (written,) = predict(f"{REPORT.id}\n900000002\n")
    assert ends(written) == [(LIDOCAINE, SEIZURES)]
    assert "900000002" in capsys.readouterr().err


def test_a_refused_file_leaves_the_output_as_it_was(tmp_path, capsys):
    (tmp_path / "out").write_text("earlier")
    assert main(["predict", str(CASES / "16-html-instead-of-data.tsv"), "-o", str(tmp_path / "out")]) == 1
    assert "web page" in capsys.readouterr().err
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("out", "earlier")]


def test_convert_keeps_relations_and_reports_problems(capsys):
    assert main(["convert", str(CASES / "01-title-gap-off-by-one.pubtator"), "--to", "pubtator"]) == 0
    printed = capsys.readouterr()
    assert "900000012\t28\t37\tcatalepsy" in printed.out
    assert f"900000012\tCID\t{HALOPERIDOL}\t{CATALEPSY}" in printed.out
    assert "900000012" in printed.err


@pytest.mark.parametrize(("options", "hits"), [([], 0), (["--todays-ids"], 1)])
def test_evaluate_maps_replaced_ids_on_request(tmp_path, capsys, options, hits):
    for name, concept in (("gold", "C043211"), ("found", "D000077261")):
        mentions = (
            Mention(0, 10, "Carvedilol", CHEMICAL, (concept,)),
            Mention(11, 19, "Seizures", DISEASE, (SEIZURES,)),
        )
        document = Document("1", "Carvedilol", "Seizures", mentions, (Relation(concept, SEIZURES),))
        (tmp_path / name).write_text(format_document(document))
    assert main(["evaluate", str(tmp_path / "gold"), str(tmp_path / "found"), *options]) == 0
    assert f"TP: {hits}\nFP: {1 - hits}\nFN: {1 - hits}\n" in capsys.readouterr().out


def test_evaluate_gives_the_official_scorers_counts(corpora, capsys):
    main(["evaluate", str(corpora / "cdr/test.pubtator"), str(corpora / "cdr/test.gu2016-predictions.tsv")])
    assert (
        capsys.readouterr().out
        == "TP: 587\nFP: 360\nFN: 479\nPrecision: 0.6199\nRecall: 0.5507\nF1: 0.5832\n"
    )


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["absent"], "shipped configs: default"),
        (["--set", "sead=2"], "no setting sead"),
        ([], "lacks cdr/train"),
    ],
)
def test_train_names_what_is_wrong(tmp_path, capsys, options, cause):
    assert main(["train", *options, "--corpora", str(tmp_path), "-o", str(tmp_path / "model")]) == 1
    assert cause in capsys.readouterr().err


def test_the_command_starts_without_torch():
    check = "import sys, cid_model.cli; sys.exit('torch' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", check]).returncode == 0
