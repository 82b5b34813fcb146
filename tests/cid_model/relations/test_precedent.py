from cid_model.knowledge.evidence import MARKER, THERAPEUTIC, EvidenceRow, Knowledge
from cid_model.knowledge.mesh import shipped_mesh
from cid_model.network.storage import SPECIAL_TOKENS, build_tokenizer
from cid_model.relations.inputs import prepare
from cid_model.relations.precedent import citations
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
