"""What is known about a pair, for display. The model's view of it is in `evidence`."""

import json
from collections import Counter
from collections.abc import Container, Iterable
from dataclasses import dataclass, field

from django.db import connection

from cid_model.knowledge.evidence import INFERRED, MARKER
from curator.accounts.models import Collection
from curator.database import batched
from curator.knowledge.models import CtdStatus

Pair = tuple[str, str]

# One statement in place of four queries, because every article that a curator opens asks this.
_KNOWN = """
WITH pair AS (SELECT column1 AS chemical, column2 AS disease FROM (VALUES {pairs}) given),
active AS (
    SELECT id FROM knowledge_release WHERE state = 'active' AND (collection_id IS NULL OR collection_id = %s)
    ORDER BY collection_id IS NULL LIMIT 1
)
SELECT 'release', '', '', '', '' FROM active
UNION ALL SELECT 'curated', r.chemical, r.disease, r.type, CAST(r.pmids AS text)
    FROM pair CROSS JOIN knowledge_curatedrelation r
    WHERE r.release_id = (SELECT id FROM active) AND r.chemical = pair.chemical AND r.disease = pair.disease
UNION ALL SELECT 'inferred', r.chemical, r.disease, '', CAST(r.genes AS text)
    FROM pair CROSS JOIN knowledge_inferredrelation r
    WHERE r.release_id = (SELECT id FROM active) AND r.chemical = pair.chemical AND r.disease = pair.disease
UNION ALL SELECT 'team', r.chemical, r.disease, r.type, CAST(count(*) AS text)
    FROM pair CROSS JOIN knowledge_teamrelation r
    WHERE r.collection_id = %s AND r.chemical = pair.chemical AND r.disease = pair.disease AND r.paper <> %s
    GROUP BY r.chemical, r.disease, r.type
"""


@dataclass
class PairKnowledge:
    status: CtdStatus | None = None  # None without CTD.
    pmids: dict[str, tuple[int, ...]] = field(default_factory=dict)  # CTD's papers, by evidence type.
    inferred_genes: int = 0
    team_papers: Counter[str] = field(default_factory=Counter)  # The team's other articles, by evidence type.


def ctd_status(marker_pmids: Container[int | None] | None, paper: int | None) -> CtdStatus:
    """`marker_pmids` is None when CTD has no marker/mechanism row for the pair."""
    if marker_pmids is None:
        return CtdStatus.NEW
    return CtdStatus.THIS_PAPER if paper in marker_pmids else CtdStatus.OTHER_PAPERS


def pair_knowledge(
    collection: Collection, pairs: Iterable[Pair], paper: int | None = None
) -> dict[Pair, PairKnowledge]:
    """Pairs are by today's IDs, and `paper` is the `Article.paper` that they are seen from."""
    known = {pair: PairKnowledge() for pair in pairs}
    loaded = False
    for batch in batched(known, 5000):
        with connection.cursor() as cursor:
            cursor.execute(
                _KNOWN.format(pairs=",".join(["(%s,%s)"] * len(batch))),
                [*(concept for pair in batch for concept in pair), collection.pk, collection.pk, paper or 0],
            )
            rows = cursor.fetchall()
        for source, chemical, disease, kind, value in rows:
            if source == "release":
                loaded = True
                continue
            pair = known[chemical, disease]
            if source == "team":
                pair.team_papers[kind] = int(value)
            elif source == INFERRED:
                pair.inferred_genes += int(value)
            else:  # Two of CTD's rows can become one pair, when MeSH has merged their IDs.
                pair.pmids[kind] = tuple(sorted({*pair.pmids.get(kind, ()), *json.loads(value)}))
    if loaded:
        for pair in known.values():
            pair.status = ctd_status(pair.pmids.get(MARKER), paper)
    return known
