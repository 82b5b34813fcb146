import multiprocessing
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cid_model.documents import CHEMICAL, DISEASE
from cid_model.knowledge.mesh import Mesh, shipped_mesh
from cid_model.knowledge.mesh_table import SHIPPED, Record, write_table

KIDNEY_DISEASES, ACUTE_KIDNEY_INJURY, CISPLATIN = "D007674", "D058186", "D002945"
CARVEDILOL, BEVONIUM, BENZILATES = "D000077261", "C000002", "D001561"


@pytest.fixture(scope="module")
def mesh():
    return shipped_mesh()


@pytest.fixture
def table(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    write_table([Record("D000001", "Inventine", tree_numbers=("D01",))], path := tmp_path / "mesh.tsv.xz")
    return path


def test_the_shipped_table_stays_small():
    assert SHIPPED.stat().st_size <= 8_000_000


def test_facts(mesh):
    assert (mesh.name(CISPLATIN), mesh.type(CISPLATIN)) == ("Cisplatin", CHEMICAL)
    assert mesh.type(KIDNEY_DISEASES) == DISEASE
    assert mesh.cas("C000009") == "2776-93-4"
    assert "acute renal failure" in mesh.synonyms(ACUTE_KIDNEY_INJURY)


@pytest.mark.parametrize("id", ["OMIM:123456", "D999999", "", "-1", "D007674'; --", "\ud800"])
def test_unknown_ids_stay_usable(mesh, id):
    assert mesh.current(id) == id
    assert mesh.name(id) is None
    assert not any(look_up(id) for look_up in (mesh.ancestors, mesh.descendants, mesh.parents))
    assert mesh.tree_numbers(id) == ()
    assert mesh.subtree(id) == {id}


def test_ancestors_and_descendants_mirror_each_other(mesh):
    below = mesh.descendants(KIDNEY_DISEASES)
    assert ACUTE_KIDNEY_INJURY in below
    assert KIDNEY_DISEASES not in below | mesh.ancestors(KIDNEY_DISEASES)
    assert any(id.startswith("C") for id in below)
    assert all(KIDNEY_DISEASES in mesh.ancestors(id) for id in below)


def test_a_supplementary_concept_sits_under_its_descriptor(mesh):
    assert mesh.parents(BEVONIUM) == (BENZILATES,)
    assert mesh.ancestors(BEVONIUM) == mesh.ancestors(BENZILATES) | {BENZILATES}


def test_a_replaced_id_answers_as_its_successor(mesh):
    assert mesh.current("C009250") == "D000077149"
    assert mesh.name("C009250") == "Sevoflurane"
    assert mesh.ancestors("C009250") == mesh.ancestors("D000077149") != frozenset()


@pytest.mark.parametrize(
    ("id", "names", "today"),
    [
        ("C043211", ["Carvedilol", "CVD"], CARVEDILOL),
        ("C043211", [], "C043211"),
        ("C043211", ["carvedilol", "cisplatin"], "C043211"),  # The names disagree.
        ("C043211", ["AMPA"], "C043211"),  # An abbreviation shows nothing.
        ("C043211", ["paroxetine", "paroxetine", "cisplatin"], "D017374"),
        ("C043211", ["tiapride"], "D063325"),  # Listed as its hydrochloride.
        (CISPLATIN, ["carvedilol"], CISPLATIN),
        ("D000999999", ["carvedilol"], "D000999999"),  # From a later release.
        ("OMIM:104300", ["Alzheimer disease"], "OMIM:104300"),
    ],
)
def test_names_resolve_only_ids_that_are_gone(mesh, id, names, today):
    assert mesh.current(id, names) == today


@pytest.mark.parametrize(
    ("query", "type", "name"),
    [
        ("cispl", None, "Cisplatin"),
        ("kid inj", DISEASE, "Acute Kidney Injury"),
        ("adriamycin", CHEMICAL, "Doxorubicin"),
        ("heart att", None, "Myocardial Infarction"),
        (" mesh:d002945 ", CHEMICAL, "Cisplatin"),
        ("C009250", None, "Sevoflurane"),
        ("β-carotene", CHEMICAL, "beta Carotene"),
        ("Ménière", DISEASE, "Meniere Disease"),
    ],
)
def test_search_puts_the_obvious_concept_first(mesh, query, type, name):
    assert mesh.search(query, type)[0].name == name


def test_search_gives_parents_and_keeps_to_the_type_and_limit(mesh):
    assert mesh.search("acute kidney injury")[0].parents == ("Renal Insufficiency",)
    assert [concept.type for concept in mesh.search("a", DISEASE, 25)] == [DISEASE] * 25
    assert mesh.search(CISPLATIN, DISEASE) == []


@settings(max_examples=150, deadline=None, derandomize=True)
@given(st.text(st.characters() | st.sampled_from('"*()^:- ') | st.sampled_from("aNOTE1"), max_size=30))
def test_any_text_is_a_valid_query(mesh, query):
    found = mesh.search(query, limit=5)
    assert len({concept.id for concept in found}) == len(found) <= 5


def _name_in_child(id):
    return shipped_mesh().name(id)


def test_threads_and_forks_can_share_one(mesh):
    assert mesh.name(CISPLATIN)
    with ThreadPoolExecutor(4) as threads:
        assert {found[0].id for found in threads.map(mesh.search, ["cisplatin"] * 20)} == {CISPLATIN}
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply(_name_in_child, ["D000002"]) == "Temefos"


def test_processes_that_start_together_build_one_index(table, tmp_path):
    code = (
        "import sys; from cid_model.knowledge.mesh import Mesh; print(Mesh.open(sys.argv[1]).name('D000001'))"
    )
    runs = [subprocess.Popen([sys.executable, "-c", code, table], stdout=subprocess.PIPE) for _ in range(3)]
    assert [run.communicate()[0].strip() for run in runs] == [b"Inventine"] * 3
    assert len(list(tmp_path.rglob("*.sqlite3"))) == 1


def test_an_emptied_cache_is_rebuilt(table, tmp_path):
    mesh = Mesh.open(table)
    next(tmp_path.rglob("*.sqlite3")).unlink()
    assert mesh.name("D000001") == "Inventine"


def test_it_works_without_a_cache_folder(table, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", os.devnull)
    assert Mesh.open(table).name("D000001") == "Inventine"
