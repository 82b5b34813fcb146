import torch

from cid_model.knowledge.evidence import MARKER, THERAPEUTIC, EvidenceRow, Knowledge
from cid_model.knowledge.mesh import shipped_mesh
from cid_model.network.storage import SPECIAL_TOKENS, build_tokenizer
from cid_model.relations.inputs import prepare
from cid_model.relations.precedent import citations, with_precedent
from tests.articles import CATALEPSY, CISPLATIN, LIDOCAINE, SEIZURES, article


def test_citations_tell_papers_that_agree_from_those_that_do_not():
    document = article("Cisplatin, lidocaine.", "Seizures.")
    (prepared,) = prepare([document], build_tokenizer(SPECIAL_TOKENS), shipped_mesh())
    rows = [
        EvidenceRow(CISPLATIN, SEIZURES, MARKER, (1, 2, document.pmid)),
        EvidenceRow(LIDOCAINE, SEIZURES, THERAPEUTIC, (1, document.pmid)),
        EvidenceRow(LIDOCAINE, CATALEPSY, MARKER, (3,)),
    ]
    cisplatin, lidocaine = citations(prepared, Knowledge(rows).for_article(document.pmid)).tolist()
    # Paper 1 is about both pairs, and has cisplatin alone as the cause.
    assert cisplatin == [3, 2, 2, 1, 0, 0, 0, 0]
    assert lidocaine == [3, 2, 2, 0, 1, 1, 1, 2]


def test_only_a_reader_far_below_the_precedent_has_a_veto():
    opinions = torch.tensor([[[-5.0, 9], [-1, 9], [5, 9]]])
    assert with_precedent(opinions, torch.zeros(1, 3))[0, :, -1].tolist() == [3, 0, 0]
