"""Reading the decision log: what stands now, and who may see it."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from django.db.models import Exists, OuterRef, Q, QuerySet

from curator.accounts.models import Collection, User
from curator.corpus.models import Article
from curator.extraction.models import IN_TEXT, Candidate
from curator.review.models import Decision, State

RULINGS = None  # Whichever lead makes them, a pair's rulings form one line.


class Log:
    """One pair's decisions, as a stack for each curator: a decision pushes, an undo pops."""

    def __init__(self, decisions: Iterable[Decision] = ()) -> None:
        self.decisions: list[Decision] = []
        self.stacks: dict[int | None, list[Decision]] = {}
        for decision in decisions:
            self.add(decision)

    def add(self, decision: Decision) -> None:
        self.decisions.append(decision)
        stack = self.stacks.setdefault(RULINGS if decision.ruling else decision.curator_id, [])
        if decision.undoes_id:
            stack.pop()
        else:
            stack.append(decision)

    def standing(self, line: int | None) -> Decision | None:
        stack = self.stacks.get(line)
        return stack[-1] if stack else None

    def seen(self, line: int | None) -> int:
        """The last step that a writer to this line must have seen. A ruling must see them all."""
        steps = (d for d in reversed(self.decisions) if line is RULINGS or d.curator_id == line)
        return next((d.pk for d in steps if line is RULINGS or not d.ruling), 0)

    @property
    def opinions(self) -> list[Decision]:
        """Each curator's standing decision, which may be a note alone."""
        return [stack[-1] for line, stack in self.stacks.items() if stack and line is not RULINGS]

    @property
    def verdicts(self) -> list[Decision]:
        return [decision for decision in self.opinions if decision.verdict]

    @property
    def ruling(self) -> Decision | None:
        ruling = self.standing(RULINGS)
        return ruling if ruling and ruling.verdict else None


def logs(decisions: QuerySet[Decision]) -> defaultdict[int, Log]:
    """By candidate."""
    found: defaultdict[int, Log] = defaultdict(Log)
    for decision in decisions.order_by("id"):
        found[decision.candidate_id].add(decision)
    return found


def pair_decisions(candidate_id: int) -> list[Decision]:
    return list(
        Decision.objects.raw(
            "SELECT * FROM review_decision WHERE candidate_id = %s ORDER BY id", [candidate_id]
        )
    )


def visible_to(user: User) -> Q:
    """While an article is in blind review, nobody sees another's decisions on it, not even a lead."""
    return Q(curator=user) | Q(article__blind=False)


def visible_decisions(user: User, collection: Collection) -> QuerySet[Decision]:
    return Decision.objects.filter(visible_to(user), collection=collection)


def listed_for(user: User) -> Q:
    """The candidates in this user's lists. In blind review, adding a pair is as telling as a verdict."""
    sighted = Article.objects.filter(pk=OuterRef("article_id"), blind=False)
    added = Q(added_by=user) | Q(Exists(sighted), added_by__isnull=False)
    return IN_TEXT | Q(outcome__gt="") | Q(file_relation__gt="") | added


@dataclass(frozen=True)
class PairVerdicts:
    """A pair's standing decisions, as one user may see them."""

    mine: Decision | None = None
    seen: int = 0
    others: list[Decision] = field(default_factory=list)
    ruling: Decision | None = None
    undoable: list[int] = field(default_factory=list)

    @classmethod
    def of(cls, log: Log, user: User) -> "PairVerdicts":
        others = [d for d in log.opinions if d.curator_id != user.pk and (d.verdict or d.note)]
        undoable = [d.pk for d in log.stacks.get(user.pk, ())]
        return cls(log.standing(user.pk), log.seen(user.pk), others, log.ruling, undoable)


def article_verdicts(user: User, article: Article) -> dict[int, PairVerdicts]:
    """By candidate. Pairs without decisions are absent."""
    if article.state == State.NEW:  # The first decision changes the state.
        return {}
    decisions = Decision.objects.filter(article=article).select_related("curator")
    if article.blind:
        decisions = decisions.filter(curator=user)
    return {candidate: PairVerdicts.of(log, user) for candidate, log in logs(decisions).items()}


def pair_verdicts(user: User, candidate: Candidate) -> PairVerdicts:
    blind = candidate.article.blind
    return PairVerdicts.of(
        Log(d for d in pair_decisions(candidate.pk) if not blind or d.curator_id == user.pk), user
    )
