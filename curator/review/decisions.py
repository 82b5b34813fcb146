"""Writing decisions.

`seen` is the last step that the sender knew of (0 for none; None skips the check), so a stale tab gets a
conflict. `key` names the request, so a retry after a lost reply gets the first result and writes nothing.
"""

from collections.abc import Mapping
from typing import NamedTuple

from django.core.exceptions import ValidationError
from django.db import transaction

from curator.accounts.models import Collection, User
from curator.corpus.models import Article
from curator.database import storable
from curator.errors import Conflict
from curator.extraction.models import Candidate
from curator.review import articles
from curator.review.models import ACCEPTING, MAX_KEY, MAX_NOTE, Decision, Reason, State, Verdict
from curator.review.outcomes import settle
from curator.review.verdicts import RULINGS, Log, logs, pair_decisions, visible_decisions

__all__ = ["Conflict", "add_note", "decide", "decide_many", "undo", "undo_many", "visible_decisions"]

MAX_BULK = 200
LARGEST_KEY = 2**63 - 1
_SETTLED_FIELDS = ["outcome", "reject_reason", "judged_score", "foreign_id", "mentions_changed_at"]
_VERDICTS, _REASONS = frozenset(Verdict.values), frozenset(Reason.values)


class OnScreen(NamedTuple):
    """What the sender was looking at: their last step, the prediction, and the article's version."""

    seen: int | None = None
    prediction_id: int | None = None
    version: int | None = None


@transaction.atomic
def decide(
    user: User,
    candidate: Candidate,
    verdict: str,
    *,
    reason: str = "",
    note: str | None = None,
    prediction_id: int | None = None,
    seen: int | None = None,
    key: str = "",
    ruling: bool = False,
    version: int | None = None,
) -> Decision:
    """`note=None` keeps the note. `prediction_id` and `version` say what was on screen."""
    _check_verdict(verdict, reason)
    return _Pair.lock(user, candidate, key, ruling).judge(
        verdict, reason, note, OnScreen(seen, prediction_id, version)
    )


@transaction.atomic
def add_note(
    user: User, candidate: Candidate, note: str, *, seen: int | None = None, key: str = ""
) -> Decision:
    pair = _Pair.lock(user, candidate, key)
    if earlier := pair.repeated():
        if earlier.undoes_id or earlier.note != _clean(note):
            raise _reused_key()
        return earlier
    pair.require_seen(seen)
    return pair.append(**_content(pair.log.standing(pair.line)) | {"note": _clean(note)})


@transaction.atomic
def undo(
    user: User, candidate: Candidate, *, seen: int | None = None, key: str = "", ruling: bool = False
) -> Decision:
    """Take back the user's last standing step on the pair. The result repeats what stands again."""
    pair = _Pair.lock(user, candidate, key, ruling)
    if earlier := pair.repeated():
        if not earlier.undoes_id:
            raise _reused_key()
        return earlier
    pair.require_seen(seen)
    return pair.undo()


@transaction.atomic
def decide_many(
    user: User,
    collection: Collection,
    shown: Mapping[int, OnScreen],
    verdict: str,
    *,
    reason: str = "",
    key: str,
) -> list[Decision]:
    """Give one verdict on exactly the candidates in `shown`: on all of them, or on none."""
    _check_verdict(verdict, reason)
    if not key or not 0 < len(shown) <= MAX_BULK:
        raise ValidationError(f"Choose between 1 and {MAX_BULK} pairs, and give the request a key.")
    pairs = _lock_many(user, collection, list(shown), key)
    return [pair.judge(verdict, reason, None, shown[pair.candidate.pk]) for pair in pairs]


@transaction.atomic
def undo_many(user: User, collection: Collection, key: str) -> list[Decision]:
    """Take back a bulk decision as one. A pair that the user has changed since then stays as it is."""
    batch = collection.decisions.filter(curator=user, key=key, key__gt="", ruling=False)
    made = dict(batch.values_list("candidate_id", "pk"))
    undone = []
    for pair in _lock_many(user, collection, list(made), ""):
        standing = pair.log.standing(pair.line)
        if standing and standing.pk == made[pair.candidate.pk]:
            undone.append(pair.undo())
    return undone


class _Pair:
    """A candidate whose article is locked, about to be written to by one request."""

    def __init__(
        self, user: User, article: Article, candidate: Candidate, log: Log, key: str, ruling: bool = False
    ) -> None:
        if len(key) > MAX_KEY or not key.isprintable():
            raise ValidationError(f"A request's key is at most {MAX_KEY} printable characters.")
        self.user, self.article, self.candidate, self.log, self.key = user, article, candidate, log, key
        self.line = RULINGS if ruling else user.pk

    @classmethod
    def lock(cls, user: User, candidate: Candidate, key: str, ruling: bool = False) -> "_Pair":
        article = articles.lock(candidate.article_id)
        log = Log(pair_decisions(candidate.pk))
        if log.decisions:  # The candidate was read before the lock, so its outcome may have moved on.
            candidate.refresh_from_db(fields=_SETTLED_FIELDS)
        return cls(user, article, candidate, log, key, ruling)

    def repeated(self) -> Decision | None:
        mine = (d for d in self.log.decisions if d.curator_id == self.user.pk)
        return next((d for d in mine if self.key and d.key == self.key), None)

    def require_seen(self, seen: int | None) -> None:
        if seen is not None and seen != self.log.seen(self.line):
            where = "since this page was loaded" if self.line is RULINGS else "in another tab"
            raise Conflict(f"{self.candidate} was changed {where}. Nothing was saved: look again.")

    def judge(self, verdict: str, reason: str, note: str | None, screen: OnScreen) -> Decision:
        if earlier := self.repeated():
            if earlier.undoes_id or (earlier.verdict, earlier.reason) != (verdict, reason):
                raise _reused_key()
            return earlier
        self.require_seen(screen.seen)
        if self.line is RULINGS and self.article.blind:
            raise Conflict("This article is still in blind review. Wait for its second reader.")
        if verdict in ACCEPTING and screen.version not in (None, self.article.version):
            self.candidate.refresh_from_db(fields=["mentions_changed_at"])
            if self.candidate.mentions_changed_at:
                raise Conflict(
                    f"The mentions of {self.candidate} have changed. Nothing was saved: look again."
                )
        standing = self.log.standing(self.line)
        kept_note = standing.note if standing else ""
        note = kept_note if note is None else _clean(note)
        return self.append(
            verdict=verdict, reason=reason, note=note, **self._prediction(screen.prediction_id)
        )

    def _prediction(self, pk: int | None) -> dict[str, object]:
        if pk is None or pk == self.candidate.prediction_id:
            return {"prediction_id": self.candidate.prediction_id, "score": self.candidate.score}
        score = self.candidate.predictions.filter(pk=pk).values_list("score", flat=True).first()
        if score is None:
            raise ValidationError("That prediction is not one of this pair's.")
        return {"prediction_id": pk, "score": score}

    def undo(self) -> Decision:
        stack = self.log.stacks.get(self.line)
        if not stack:
            raise ValidationError("There is nothing to undo on this pair.")
        return self.append(undoes=stack[-1], **_content(stack[-2] if len(stack) > 1 else None))

    def append(self, **content: object) -> Decision:
        article = self.article
        if article.state == State.NEW:
            articles.draw(article, self.candidate.collection.double_review_percent)
            articles.move(article, State.STARTED)
        decision = Decision.objects.create(
            collection_id=article.collection_id,
            article_id=article.pk,
            candidate=self.candidate,
            curator=self.user,
            ruling=self.line is RULINGS,
            key=self.key,
            **content,
        )
        self.log.add(decision)
        settle(article, self.candidate, self.log)
        if Candidate.article.is_cached(self.candidate):
            articles.copy_state(article, self.candidate.article)
        return decision


def _lock_many(user: User, collection: Collection, ids: list[int], key: str) -> list[_Pair]:
    storable_ids = [pk for pk in ids if abs(pk) <= LARGEST_KEY]
    candidates = collection.candidates.filter(pk__in=storable_ids).order_by("article_id", "pk")
    locked = articles.lock_all(set(candidates.values_list("article_id", flat=True)))
    if len(candidates) != len(ids):
        raise ValidationError("Some of those pairs are not in this collection.")
    by_candidate = logs(Decision.objects.filter(candidate__in=ids))
    return [_Pair(user, locked[c.article_id], c, by_candidate[c.pk], key) for c in candidates]


def _content(decision: Decision | None) -> dict[str, object]:
    names = ("verdict", "reason", "note", "prediction_id", "score", "judged_at")
    return {name: getattr(decision, name) for name in names} if decision else {}


def _check_verdict(verdict: str, reason: str) -> None:
    if verdict not in _VERDICTS:
        raise ValidationError("The verdict is accept, therapeutic, reject or unsure.")
    if reason and (verdict != Verdict.REJECT or reason not in _REASONS):
        raise ValidationError(f"A reason goes with a rejection, and is one of {', '.join(Reason.values)}.")


def _clean(note: str) -> str:
    if len(note) > MAX_NOTE:
        raise ValidationError(f"A note can have {MAX_NOTE:,} characters, and this one has {len(note):,}.")
    return storable(note).replace("\r\n", "\n").strip()


def _reused_key() -> Conflict:
    return Conflict("This key was used for a different decision. Give each request its own.")
