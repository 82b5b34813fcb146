"""The whole recipe through `cid-model train`, on a toy encoder and invented corpora."""

import gzip
import lzma
import random
import string
from dataclasses import replace

import pytest
import torch
from safetensors.torch import save_file

from cid_model.bundle import read_manifest
from cid_model.cli import main
from cid_model.documents import CHEMICAL, Relation, RelationType
from cid_model.extractor import load_extractor
from cid_model.formats.pubtator import format_document
from cid_model.knowledge.ctd import CtdRow, format_ctd
from cid_model.knowledge.evidence import MARKER, EvidenceRow
from cid_model.knowledge.mesh import shipped_mesh
from cid_model.network.encoder import EncoderConfig
from cid_model.network.storage import SPECIAL_TOKENS, build_tokenizer
from cid_model.relations.inputs import prepare
from cid_model.relations.network import RelationNetwork
from cid_model.training.config import SHIPPED, read_config
from cid_model.training.corpora import CTD, Corpora
from cid_model.training.examples import decided
from cid_model.training.material import Material
from cid_model.training.precedent import fit_precedent
from cid_model.training.pretrained import LAYER_PARTS
from cid_model.training.reading import fit_reader
from cid_model.training.workspace import Workspace
from tests.articles import CATALEPSY, CISPLATIN, LIDOCAINE, NAMES, SEIZURES, article

SIZE = 32
TEST_PMID = 900003000
SMALL = [
    "encoder.heads=2",
    "profile.steps=50",
    "precedent.num_trees=10",
    *(
        f"{key}={{epochs=2,batch=8,rate=1e-2,head_rate=1e-2}}"
        for key in ("tagger.warm_up", "tagger.schedule")
    ),
    *(
        f"{stage}.schedule={{epochs=2,batch=8,rate=3e-3}}"
        for stage in ("warm_up", "teachers", "students", "adaptation", "finisher", "graduates", "polish")
    ),
]


def invented(first_pmid, count):
    rng = random.Random(first_pmid)
    chemicals = [name for name, (kind, _) in NAMES.items() if kind == CHEMICAL]
    for pmid in range(first_pmid, first_pmid + count):
        cause, cure = rng.sample(chemicals, 2)
        effect, illness = rng.sample([name for name in NAMES if name not in chemicals], 2)
        claims = rng.sample([f"Here {cause} caused {effect}.", f"Here {cure} cured {illness}."], 2)
        relations = (
            Relation(NAMES[cause][1], NAMES[effect][1]),
            Relation(NAMES[cure][1], NAMES[illness][1], RelationType.THERAPEUTIC),
        )
        yield replace(article("A study.", " ".join(claims), pmid), relations=relations)


def pubtator(documents):
    return "".join(map(format_document, documents))


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    plain = (replace(document, mentions=(), relations=()) for document in invented(900005000, 12))
    modern = list(invented(900004000, 20))
    unrelated = [article("A study.", "Here lidocaine cured seizures.", 900006012 + n) for n in range(3)]
    labels = {RelationType.CID: "marker/mechanism", RelationType.THERAPEUTIC: "therapeutic"}
    dev = list(invented(900002000, 20))
    ctd = [CtdRow("x", CISPLATIN, "", "y", SEIZURES, MARKER, (TEST_PMID, 900005001))] + [
        CtdRow("x", r.chemical, "", "y", r.disease, labels[r.type], (d.pmid,))
        for d in dev
        for r in d.relations
    ]
    files = {
        "cdr/train.pubtator": pubtator(invented(900001000, 40)),
        "cdr/dev.pubtator": pubtator(dev),
        "cdr/test.pubtator": pubtator(invented(TEST_PMID, 5)),
        "extra/chemdisgene.pubtator.gz": pubtator(modern),
        "extra/chemdisgene.relations.tsv.gz": "".join(
            f"{d.id}\tchem_disease:{labels[r.type]}\tMESH:{r.disease}\tMESH:{r.chemical}\n"
            for d in modern
            for r in d.relations
        ),
        "extra/biored.pubtator.gz": pubtator([*invented(900006000, 10), *unrelated]),
        "extra/ncbi-disease.pubtator.gz": pubtator(invented(TEST_PMID, 10)),
        "extra/nlm-chem.pubtator.gz": pubtator(invented(900007000, 5)),
        "extra/unlabelled.pubtator.xz": pubtator(plain),
        "extra/ade.positive.txt.gz": "900008001|Lidocaine caused seizures.|seizures|36|44|Lidocaine|19|28\n",
        "extra/ade.negative.txt.gz": "900008001 NEG A study.\n",
        CTD: "".join(format_ctd(ctd)),
        "decisions.pubtator": pubtator(invented(900009000, 5)),
    }
    folder = tmp_path_factory.mktemp("corpora")
    for name, text in files.items():
        pack = {"gz": gzip.compress, "xz": lzma.compress}.get(name[-2:], bytes)
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_bytes(pack(text.encode()))
    return folder


@pytest.fixture
def pretrained(tmp_path):
    letters = string.ascii_lowercase + "."
    vocabulary = [*SPECIAL_TOKENS, *letters, *(f"##{letter}" for letter in letters)]
    torch.manual_seed(0)
    modules = {
        "embeddings.word_embeddings": torch.nn.Embedding(len(vocabulary), SIZE),
        "embeddings.position_embeddings": torch.nn.Embedding(512, SIZE),
        "embeddings.token_type_embeddings": torch.nn.Embedding(2, SIZE),
        "embeddings.LayerNorm": torch.nn.LayerNorm(SIZE),
    }
    shapes = {"intermediate.dense": (SIZE, 4 * SIZE), "output.dense": (4 * SIZE, SIZE)}
    for part in [*LAYER_PARTS.values(), *(f"attention.self.{name}" for name in ("query", "key", "value"))]:
        linear = torch.nn.Linear(*shapes.get(part, (SIZE, SIZE)))
        modules[f"encoder.layer.0.{part}"] = torch.nn.LayerNorm(SIZE) if "Norm" in part else linear
    weights = {f"{name}.{key}": value for name, m in modules.items() for key, value in m.state_dict().items()}
    save_file(weights, tmp_path / "model.safetensors")
    (tmp_path / "vocab.txt").write_text("\n".join(vocabulary) + "\n")
    return tmp_path


def test_the_recipe_learns_resumes_and_refuses_stale_stages(folder, pretrained, capsys):
    output = pretrained / "model"
    # As a config that was copied from an older release, it lacks a section.
    config = pretrained / "own.toml"
    config.write_text((SHIPPED / "default.toml").read_text().partition("[calibration]")[0])
    command = ["train", str(config), "--corpora", str(folder), "-o", str(output), "--device", "cpu"]
    command += [f"--set={change}" for change in [*SMALL, f"encoder.pretrained={pretrained}"]]
    decisions = ["--decisions", str(folder / "decisions.pubtator")]
    assert main(command + decisions) == 0
    manifest = read_manifest(output)
    assert {"CDR dev", "team decisions"} <= set(manifest.data)
    assert manifest.figures["CDR dev, trained without it, no CTD"]["f1"] > 0.9
    (unseen,) = invented(900010000, 1)
    extractor = load_extractor(output, "cpu")
    assert extractor.tokenizer.encode("Cisplatin").tokens[1:-1] == ["cisplatin"]
    (pairs,) = extractor.predict([unseen], None)
    assert [Relation(p.chemical, p.disease) for p in pairs if p.predicted] == [unseen.relations[0]]

    capsys.readouterr()
    assert main(command + decisions) == 0
    assert "batch" not in capsys.readouterr().err
    assert main(command) == 1
    assert "another config" in capsys.readouterr().err


@pytest.fixture
def work(folder, tmp_path):
    work = Workspace(read_config("default"), Corpora(folder, shipped_mesh()), tmp_path, "cpu")
    work.tokenizer = build_tokenizer(SPECIAL_TOKENS)
    return work


def test_the_trees_never_see_ctds_rows_of_their_training_articles(work):
    def leaves(rows):
        work.corpora.training_ctd = rows
        material = Material(work)
        material.rough = material.unlabelled = []
        return fit_precedent(material, "dev").forests[0].leaves

    def curated(documents):
        return [
            EvidenceRow(d.relations[0].chemical, d.relations[0].disease, MARKER, (d.pmid,)) for d in documents
        ]

    work.config["precedent"]["num_trees"] = 10
    others = curated(invented(900011000, 30))
    assert leaves(others + curated(work.corpora.cdr("train"))).equal(leaves(others))
    assert not leaves([]).equal(leaves(others))


def test_a_pair_that_nobody_judged_sets_no_precedent(work):
    def habits(*decisions):
        material = Material(work)
        material.rough = material.unlabelled = []
        material.decisions = material.examples(decisions, decided)
        return fit_precedent(material, "dev").habits

    work.config["precedent"]["num_trees"] = 1
    unjudged = article("Cisplatin, lidocaine.", "Seizures.")
    rejections = tuple(Relation(chemical, SEIZURES, score=0) for chemical in (CISPLATIN, LIDOCAINE))
    partly, wholly = (replace(unjudged, relations=rejections[:count]) for count in (1, 2))
    assert (
        habits(partly).concepts[LIDOCAINE]
        == habits().concepts[LIDOCAINE]
        != habits(wholly).concepts[LIDOCAINE]
    )


def test_an_encoder_that_stops_reading_is_not_saved(work):
    network = RelationNetwork(EncoderConfig(len(SPECIAL_TOKENS), 1, SIZE, 2))
    examples = Material(work).cdr("train")
    fit_reader(work, "sound", "teachers", network, examples)
    torch.nn.init.constant_(network.encoder.layers[0].norm.bias, 100)
    with pytest.raises(ValueError, match="collapsed"):
        fit_reader(work, "flat", "teachers", network, examples)


def test_the_twin_trains_on_nothing_that_calibrates_it(work):
    twin, final = ({example.document for example in Material(work).extra(run)} for run in ("dev", "final"))
    assert len(work.corpora.tuning) == 4
    assert not twin.intersection(work.corpora.tuning)
    assert final.issuperset(work.corpora.tuning)


def test_training_never_sees_a_scored_article(folder):
    corpora = Corpora(folder, shipped_mesh())
    assert [row.pmids for row in corpora.training_ctd] == [(900005001,)]
    assert min(document.pmid for document in corpora.ncbi_disease) == TEST_PMID + 5
    assert len(corpora.usable(corpora.chemdisgene)) == 16


def test_ade_sentences_become_a_report_with_relations(folder):
    (report,) = Corpora(folder, shipped_mesh()).ade
    assert report.document.text == "A study. Lidocaine caused seizures."
    tagged = article(report.document.title, report.document.abstract)
    assert report.with_relations(tagged).relations == (Relation(LIDOCAINE, SEIZURES),)


def test_only_judged_pairs_of_a_teams_export_are_labelled():
    verdicts = (Relation(CISPLATIN, SEIZURES, score=1), Relation(CISPLATIN, CATALEPSY, score=0))
    document = replace(article("Cisplatin, lidocaine.", "Seizures, catalepsy."), relations=verdicts)
    (prepared,) = prepare([document], build_tokenizer(SPECIAL_TOKENS), shipped_mesh())
    induces = [label for label, _ in decided(document, prepared)]
    assert induces == pytest.approx([1, 0, float("nan"), float("nan")], nan_ok=True)
