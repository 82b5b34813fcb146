from hypothesis import given, settings
from hypothesis import strategies as st

from cid_model.knowledge.evidence import MARKER, THERAPEUTIC, EvidenceRow, Knowledge

CHEMICALS, DISEASES, KINDS = ["C1", "C2"], ["D1", "D2", "D3"], [MARKER, THERAPEUTIC]
pmids = st.lists(st.integers(1, 4), max_size=4).map(tuple)
rows = st.lists(
    st.builds(EvidenceRow, *map(st.sampled_from, (CHEMICALS, DISEASES, KINDS)), pmids), max_size=8
)


def everything(view):
    return [
        (
            [view.papers(chemical, disease, kind) for chemical in CHEMICALS for disease in DISEASES],
            [view.papers_among(chemical, frozenset(DISEASES[1:]), kind) for chemical in CHEMICALS],
            [view.papers_among(disease, frozenset(CHEMICALS), kind) for disease in DISEASES],
            [view.total(concept, kind) for concept in CHEMICALS + DISEASES],
            [view.literature(concept) for concept in CHEMICALS + DISEASES],
            [view.papers_within("C1", disease, kind, {1, 2}) for disease in DISEASES],
            view.size,
        )
        for kind in KINDS
    ]


@settings(derandomize=True, deadline=None)
@given(rows, st.integers(1, 4))
def test_an_article_sees_what_it_would_had_it_never_been_curated(rows, own):
    uncurated = [row._replace(pmids=tuple(pmid for pmid in row.pmids if pmid != own)) for row in rows]
    assert everything(Knowledge(rows).for_article(own)) == everything(Knowledge(uncurated).for_article(None))


@settings(derandomize=True, deadline=None)
@given(rows, rows)
def test_rows_laid_over_a_base_leave_the_base_alone(ctd, team):
    base = Knowledge(ctd)
    before = everything(base.for_article(1))
    assert everything(Knowledge(team, base).for_article(1)) == everything(
        Knowledge(ctd + team).for_article(1)
    )
    assert everything(base.for_article(1)) == before


def test_a_paper_counts_once():
    view = Knowledge([EvidenceRow("C1", "D1", MARKER, (1, 2)), EvidenceRow("C1", "D1", MARKER, (2, 3))])
    assert view.for_article(None).papers("C1", "D1", MARKER) == 3
