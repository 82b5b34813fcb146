"""From a pair's verdicts to its outcome, which is all that exports and team knowledge look at."""

from datetime import datetime
from typing import NamedTuple

from cid_model.knowledge.ctd import CTD_ID
from curator.corpus.models import Article
from curator.extraction.models import Candidate
from curator.knowledge.team import record_outcome
from curator.review.models import ACCEPTING, EVIDENCE_TYPES, OUTCOME_OF, Decision, Outcome
from curator.review.verdicts import Log, logs


class Result(NamedTuple):
    outcome: Outcome
    decision: Decision | None = None  # The one that has the last word.


def derive(log: Log, *, double: bool, blind: bool, mentions_changed_at: datetime | None) -> Result:
    verdicts = log.verdicts
    last = log.ruling or max(verdicts, key=lambda decision: decision.judged_at, default=None)
    if blind or last is None:
        return Result(Outcome.UNDECIDED)
    accepts = last.verdict in ACCEPTING
    if not last.ruling:
        # In double review, a relation that one reader found and the other passed over is a disagreement.
        alone = double and accepts and len(verdicts) < 2
        if alone or any(decision.verdict != last.verdict for decision in verdicts):
            return Result(Outcome.DISPUTED)
    if accepts and mentions_changed_at:
        confirmed_at = max(d.judged_at for d in (last, *verdicts) if d.verdict == last.verdict)
        if confirmed_at < mentions_changed_at:
            return Result(Outcome.HELD)
    return Result(OUTCOME_OF[last.verdict], last)


def settle(article: Article, candidate: Candidate, log: Log) -> None:
    """Store the pair's outcome and keep the team's knowledge in step. The caller has locked the article."""
    outcome, decision = derive(
        log, double=article.double, blind=article.blind, mentions_changed_at=candidate.mentions_changed_at
    )
    known_ids = CTD_ID.fullmatch(candidate.chemical_mesh) and CTD_ID.fullmatch(candidate.disease_mesh)
    fields = {
        "outcome": outcome.value,
        "reject_reason": decision.reason if decision else "",
        "judged_score": decision.score if decision else None,
        "foreign_id": outcome in EVIDENCE_TYPES and not known_ids,
    }
    changed = {name: value for name, value in fields.items() if getattr(candidate, name) != value}
    if not changed:
        return
    old_type = EVIDENCE_TYPES.get(candidate.outcome)
    Candidate.objects.filter(pk=candidate.pk).update(**changed)
    for name, value in changed.items():
        setattr(candidate, name, value)
    new_type = EVIDENCE_TYPES.get(outcome)
    if new_type != old_type:
        pair = (article.collection_id, article.paper, candidate.chemical_mesh, candidate.disease_mesh)
        record_outcome(*pair, new_type or _twin_type(candidate), replacing=old_type is not None)


def settle_article(article: Article) -> list[Log]:
    """Settle the article's judged pairs again, and return their logs."""
    by_candidate = logs(Decision.objects.filter(article=article))
    for candidate in Candidate.objects.filter(pk__in=by_candidate):
        settle(article, candidate, by_candidate[candidate.pk])
    return list(by_candidate.values())


def _twin_type(candidate: Candidate) -> str | None:
    """An article can name one pair twice, by a replaced ID and by today's. The other may still stand."""
    twins = Candidate.objects.filter(article=candidate.article_id, outcome__in=EVIDENCE_TYPES)
    for chemical, disease, outcome in twins.values_list("chemical_mesh", "disease_mesh", "outcome"):
        if (chemical, disease) == (candidate.chemical_mesh, candidate.disease_mesh):
            return EVIDENCE_TYPES[outcome]
    return None
