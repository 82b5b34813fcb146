from django.conf import settings
from django.db import models
from django.db.models import Q
from django.utils import timezone

from cid_model.knowledge import evidence

MAX_NOTE = 5000
MAX_KEY = 64


class Verdict(models.TextChoices):
    ACCEPT = "accept"
    THERAPEUTIC = "therapeutic"
    REJECT = "reject"
    UNSURE = "unsure"
    NONE = "", "No verdict"


class Reason(models.TextChoices):
    NOT_STATED = "not_stated", "No such relation is stated"
    NEGATED = "negated", "No effect was found"
    TOO_GENERAL = "too_general", "A more specific pair says it"
    BACKGROUND = "background", "Background or speculation"
    WRONG_CONCEPT = "wrong_concept", "Wrong chemical or disease"
    OTHER = "other", "Another reason"


class Outcome(models.TextChoices):
    """What the team's verdicts on a pair come to. `Candidate.outcome` holds it."""

    UNDECIDED = "", "Undecided"
    ACCEPTED = "accepted"
    THERAPEUTIC = "therapeutic"
    REJECTED = "rejected"
    UNSURE = "unsure"
    DISPUTED = "disputed"
    HELD = "held", "Needs confirming"


class State(models.TextChoices):
    """How far an article's review has come. `Article.state` holds it."""

    NEW = "new", "Not started"
    STARTED = "started", "In progress"
    SECOND = "second", "Awaits a second reader"
    DONE = "done", "Finished"
    NOTHING = "nothing", "Nothing to curate"
    FULL_TEXT = "full_text", "Needs full text"


FINISHED = (State.DONE, State.NOTHING, State.FULL_TEXT)
ACCEPTING = (Verdict.ACCEPT, Verdict.THERAPEUTIC)
# The outcomes that are exported, each with its evidence type.
EVIDENCE_TYPES: dict[str, str] = {
    Outcome.ACCEPTED: evidence.MARKER,
    Outcome.THERAPEUTIC: evidence.THERAPEUTIC,
}
SETTLED = (Outcome.ACCEPTED, Outcome.THERAPEUTIC, Outcome.REJECTED)
UNSETTLED = (Outcome.DISPUTED, Outcome.UNSURE, Outcome.HELD)
OUTCOME_OF: dict[str, Outcome] = {
    Verdict.ACCEPT: Outcome.ACCEPTED,
    Verdict.THERAPEUTIC: Outcome.THERAPEUTIC,
    Verdict.REJECT: Outcome.REJECTED,
    Verdict.UNSURE: Outcome.UNSURE,
}


class Decision(models.Model):
    """One step in a pair's history. Rows are only added: a trigger refuses updates."""

    collection = models.ForeignKey(
        "accounts.Collection", models.CASCADE, related_name="decisions", db_index=False
    )
    article = models.ForeignKey("corpus.Article", models.RESTRICT, related_name="decisions")
    candidate = models.ForeignKey("extraction.Candidate", models.RESTRICT, related_name="decisions")
    curator = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+", db_index=False)
    created_at = models.DateTimeField(default=timezone.now)
    judged_at = models.DateTimeField(default=timezone.now)  # A note or an undo keeps the verdict's time.
    verdict = models.CharField(max_length=12, choices=Verdict, blank=True)
    reason = models.CharField(max_length=20, choices=Reason, blank=True)
    note = models.TextField(blank=True)
    prediction = models.ForeignKey(
        "extraction.Prediction",
        models.DO_NOTHING,
        null=True,
        related_name="+",
        db_index=False,
        db_constraint=False,
    )
    score = models.FloatField(null=True)  # The prediction that was on screen, and its score.
    ruling = models.BooleanField(default=False)  # A lead's adjudication, which overrides the verdicts.
    # An undo names the step that it takes back, and repeats what stands again.
    undoes = models.OneToOneField("self", models.DO_NOTHING, null=True, related_name="+", db_constraint=False)
    key = models.CharField(max_length=MAX_KEY, blank=True)  # The request's ID, shared by a bulk decision.

    class Meta:
        indexes = [models.Index(fields=["collection", "id"], name="decision_order")]
        constraints = [
            models.UniqueConstraint(
                fields=["curator", "key", "candidate"], condition=Q(key__gt=""), name="one_decision_a_request"
            ),
            models.CheckConstraint(condition=Q(verdict__in=Verdict.values), name="known_verdict"),
            models.CheckConstraint(condition=Q(reason="") | Q(verdict="reject"), name="reason_rejects"),
        ]

    def __str__(self) -> str:
        return f"{self.get_verdict_display()} by {self.curator}"

    @property
    def evidence_type(self) -> str:
        return EVIDENCE_TYPES.get(OUTCOME_OF.get(self.verdict, ""), "")


class Reading(models.Model):
    """One curator's turn at one article."""

    class State(models.TextChoices):
        OPEN = "open"
        SKIPPED = "skipped"
        DONE = "done", "Finished"
        NOTHING = "nothing", "Nothing to curate"
        FULL_TEXT = "full_text", "Needs full text"

    collection = models.ForeignKey(
        "accounts.Collection", models.CASCADE, related_name="readings", db_index=False
    )
    article = models.ForeignKey("corpus.Article", models.CASCADE, related_name="readings", db_index=False)
    curator = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+", db_index=False)
    state = models.CharField(max_length=12, choices=State, default=State.OPEN)
    assigned_by = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+", db_index=False
    )
    lease_until = models.DateTimeField(null=True)
    finished_at = models.DateTimeField(null=True)  # When it was finished or skipped.

    class Meta:
        indexes = [
            models.Index(fields=["collection", "curator", "finished_at", "state"], name="reading_log"),
            models.Index(fields=["collection", "finished_at", "state"], name="reading_days"),
            models.Index(
                fields=["collection", "curator", "article"],
                condition=Q(assigned_by__isnull=False, finished_at=None),
                name="reading_assigned",
            ),
            models.Index(fields=["curator"], condition=Q(lease_until__isnull=False), name="reading_leased"),
        ]
        constraints = [models.UniqueConstraint(fields=["article", "curator"], name="one_reading_a_curator")]

    def __str__(self) -> str:
        return f"{self.curator}: {self.get_state_display()}"


class Event(models.Model):
    """Something other than a decision that belongs in the history of an article's pairs."""

    class Kind(models.TextChoices):
        DONE = "done", "finished the article"
        NOTHING = "nothing", "found nothing to curate"
        FULL_TEXT = "full_text", "asked for the full text"
        SKIPPED = "skipped", "skipped the article"
        REOPENED = "reopened", "reopened the article"
        UNBLINDED = "unblinded", "waived the second reading"
        MENTIONS = "mentions", "removed or relinked mentions of"
        PMID = "pmid", "set the PMID to"

    collection = models.ForeignKey("accounts.Collection", models.CASCADE, related_name="+")
    article = models.ForeignKey("corpus.Article", models.CASCADE, related_name="events")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+", db_index=False)
    kind = models.CharField(max_length=12, choices=Kind)
    detail = models.TextField(blank=True)  # The concept's ID, or the PMID.
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"{self.user} {self.get_kind_display()} {self.detail}".strip()


class BlindVerdicts(models.Model):
    """Two curators' verdicts on a pair, frozen before either could see the other's."""

    collection = models.ForeignKey("accounts.Collection", models.CASCADE, related_name="+")
    first = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+", db_index=False)
    second = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+", db_index=False)
    first_verdict = models.CharField(max_length=12, choices=Verdict)
    second_verdict = models.CharField(max_length=12, choices=Verdict)

    def __str__(self) -> str:
        return f"{self.first_verdict} and {self.second_verdict}"


class Comparison(models.Model):
    """Two models' trials on the articles that a team has judged. Each job bears its model's name."""

    collection = models.ForeignKey("accounts.Collection", models.CASCADE, related_name="+")
    current_job = models.ForeignKey("jobs.Job", models.CASCADE, related_name="+")
    other_job = models.ForeignKey("jobs.Job", models.CASCADE, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return f"{self.other_job.title} against {self.current_job.title}"
