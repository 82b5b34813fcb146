import gzip

import pytest

from cid_model.documents import CHEMICAL
from cid_model.knowledge.mesh import Mesh
from cid_model.knowledge.mesh_table import Record, write_table
from cid_model.knowledge.mesh_xml import MeshFileError, Summary, build_table


def descriptor(id, name, tree, terms=(), numbers=""):
    listed = "".join(f"<Term><String>{term}</String></Term>" for term in (name, *terms))
    return f"""<DescriptorRecord><DescriptorUI>{id}</DescriptorUI>
        <DescriptorName><String>{name}</String></DescriptorName>
        <TreeNumberList><TreeNumber>{tree}</TreeNumber></TreeNumberList>
        <ConceptList><Concept PreferredConceptYN="Y">{numbers}<TermList>{listed}</TermList></Concept>
        </ConceptList></DescriptorRecord>"""


NUMBERS = """<RegistryNumberList><RegistryNumber>AB12CD34EF</RegistryNumber></RegistryNumberList>
    <RelatedRegistryNumberList><RelatedRegistryNumber>11-11-1 (HCl)</RelatedRegistryNumber>
    <RelatedRegistryNumber>22-22-2 (Inventine)</RelatedRegistryNumber></RelatedRegistryNumberList>"""
DESCRIPTORS = f"""<?xml version="1.0"?>
    <!DOCTYPE DescriptorRecordSet SYSTEM "descriptors.dtd"><DescriptorRecordSet>
    {descriptor("D000001", "Inventions", "D01")}
    {descriptor("D000003", "Inventine", "D01.100", ["Invéntol", "oldine"], NUMBERS)}
    </DescriptorRecordSet>"""
SUPPLEMENTARY = """<SupplementalRecordSet><SupplementalRecord>
    <SupplementalRecordUI>C000009</SupplementalRecordUI>
    <SupplementalRecordName><String>inventine
        oxide</String></SupplementalRecordName>
    <HeadingMappedToList><HeadingMappedTo><DescriptorReferredTo><DescriptorUI>*D000003</DescriptorUI>
    </DescriptorReferredTo></HeadingMappedTo></HeadingMappedToList>
    </SupplementalRecord></SupplementalRecordSet>"""


@pytest.fixture
def build(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    earlier = [
        Record("D000001", "Inventions", tree_numbers=("D01",)),
        Record("D000002", "Forgottenine", tree_numbers=("D01.100", "D01.200")),
        Record("C000001", "oldine", mapped_to=("D000001",)),
        Record("C000002", "olderine", replaced_by="C000001"),
    ]
    write_table(earlier, tmp_path / "earlier.xz")

    def run(descriptors, supplementary=None):
        (tmp_path / "desc").write_bytes(descriptors)
        (tmp_path / "supp").write_bytes(supplementary or SUPPLEMENTARY.encode())
        out = tmp_path / "new.xz"
        summary = build_table(tmp_path / "desc", tmp_path / "supp", out, Mesh.open(tmp_path / "earlier.xz"))
        return summary, Mesh.open(out)

    return run


@pytest.mark.parametrize(
    "data",
    [
        DESCRIPTORS.encode(),
        gzip.compress(DESCRIPTORS.encode()),
        DESCRIPTORS.encode("utf-8-sig"),
        DESCRIPTORS.encode("utf-16"),
        DESCRIPTORS.replace("\n", "\r\n").encode(),
    ],
    ids=["plain", "gzip", "bom", "utf-16", "crlf"],
)
def test_a_release_becomes_a_table(build, data):
    summary, mesh = build(data)
    assert summary == Summary(descriptors=2, supplementary=1, replaced=2, kept=1)
    assert mesh.named("inventol", CHEMICAL) == ["D000003"]
    assert mesh.cas("D000003") == "22-22-2"
    assert mesh.name("C000009") == "inventine oxide"
    assert mesh.ancestors("C000009") == {"D000001", "D000003"}


def test_dropped_ids_stay_usable(build):
    _, mesh = build(DESCRIPTORS.encode())
    assert mesh.current("C000001") == mesh.current("C000002") == "D000003"
    assert mesh.name("D000002") == "Forgottenine"
    assert mesh.tree_numbers("D000002") == ("D01.200",)  # Its other place went to Inventine.


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "can't be read"),
        (b"<html><body>Not found</body></html>", "is not NLM's descriptor XML"),
        (SUPPLEMENTARY.encode(), "is not NLM's descriptor XML"),
        (DESCRIPTORS.encode()[:-40], "can't be read"),
        (gzip.compress(DESCRIPTORS.encode())[:-20], "can't be read"),
        (DESCRIPTORS.replace("D000003", "").encode(), "lacks its ID or name"),
    ],
    ids=["empty", "html", "swapped", "cut", "cut gzip", "no id"],
)
def test_a_wrong_file_is_refused_and_nothing_is_written(build, tmp_path, data, message):
    with pytest.raises(MeshFileError, match=message):
        build(data)
    assert not (tmp_path / "new.xz").exists()


def test_entities_are_not_expanded(build, tmp_path):
    (other := tmp_path / "other.txt").write_text("elsewhere")
    declared = DESCRIPTORS.replace('SYSTEM "descriptors.dtd"', f'[<!ENTITY x SYSTEM "{other.as_uri()}">]')
    _, mesh = build(declared.replace("Inventions", "Inventions &x;").encode())
    assert mesh.name("D000001") == "Inventions"


def test_nlms_own_files(build, corpora):
    summary, mesh = build(
        *((corpora / f"mesh/{name}2017.sample.xml").read_bytes() for name in ("desc", "supp"))
    )
    assert summary.descriptors == 6
    assert (mesh.name("D000001"), mesh.cas("D000001")) == ("Calcimycin", "52665-69-7")
    assert mesh.parents("C114158") == ("D005063", "D009942")
