import gzip
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from io import StringIO
from threading import Thread

import pytest
from django.core.management import CommandError, call_command

from cid_model.knowledge.evidence import MARKER
from cid_model.knowledge.mesh_table import Record, write_table
from curator.knowledge.models import MeshTable, TeamRelation
from curator.knowledge.status import pair_knowledge
from curator.knowledge.team import record_outcome
from curator.knowledge.vocabulary import adopt_table, current_mesh
from tests.word_model import CISPLATIN, KIDNEY, document

SUCCESSOR = "D000099999"


def records(kind, *concepts):
    ui = "DescriptorUI" if kind == "Descriptor" else "SupplementalRecordUI"
    name = "DescriptorName" if kind == "Descriptor" else "SupplementalRecordName"
    body = "".join(
        f"<{kind}Record><{ui}>{concept}</{ui}><{name}><String>{words}</String></{name}>"
        f"<TreeNumberList><TreeNumber>{place}</TreeNumber></TreeNumberList></{kind}Record>"
        for concept, words, place in concepts
    )
    return gzip.compress(f"<{kind}RecordSet>{body}</{kind}RecordSet>".encode())


@pytest.fixture
def nlm(db, settings, tmp_path, monkeypatch):
    """A loopback copy of NLM's folder, whose release gives cisplatin a new ID."""
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    table = tmp_path / "small.tsv.xz"
    write_table([Record(CISPLATIN, "Cisplatin", tree_numbers=("D01",))], table)
    adopt_table(table)  # Carrying the whole shipped table over would take a minute.
    descriptors = records("Descriptor", (SUCCESSOR, "Cisplatin", "D01"), (KIDNEY, "Renal Diseases", "C12"))
    (tmp_path / "desc2031.gz").write_bytes(descriptors)
    (tmp_path / "supp2031.gz").write_bytes(records("Supplemental", ("C000001", "zorvatide", "")))
    with ThreadingHTTPServer(
        ("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)
    ) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        settings.MESH_BASE_URL = f"http://127.0.0.1:{server.server_port}"
        yield tmp_path
        server.shutdown()


def test_candidates_ctd_and_the_teams_relations_follow_a_replaced_id(nlm, collection, add_articles, load_ctd):
    load_ctd((CISPLATIN, KIDNEY, MARKER, "5"))
    [article] = add_articles(document(1))
    record_outcome(collection.pk, 1, CISPLATIN, KIDNEY, MARKER)
    call_command("load_mesh", year=2031, stdout=StringIO())
    candidate = article.candidates.get(disease_id=KIDNEY)
    assert (candidate.chemical_id, candidate.chemical_mesh) == (CISPLATIN, SUCCESSOR)
    assert (candidate.disease_name, candidate.ctd_status, candidate.score) == ("Renal Diseases", "other", 0.8)
    assert pair_knowledge(collection, [(SUCCESSOR, KIDNEY)])[SUCCESSOR, KIDNEY].pmids == {MARKER: (5,)}
    assert TeamRelation.objects.get().chemical == SUCCESSOR


def test_a_failed_update_leaves_the_vocabulary(nlm):
    before = current_mesh()
    for arguments in (["--year=1900"], [nlm / "supp2031.gz", nlm / "desc2031.gz"], [nlm / "desc2031.gz"]):
        with pytest.raises(CommandError):
            call_command("load_mesh", *arguments)
    assert (current_mesh(), MeshTable.objects.count()) == (before, 1)
