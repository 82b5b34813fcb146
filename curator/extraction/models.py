from django.conf import settings
from django.db import models
from django.db.models import Q

from cid_model.predictions import EvidenceSentence
from curator.knowledge.models import CtdStatus

IN_TEXT = Q(chemical_found=True, disease_found=True)
# A pair whose mentions have gone is listed only while someone has a claim on it.
LISTED = IN_TEXT | Q(outcome__gt="") | Q(file_relation__gt="") | Q(added_by__isnull=False)


class Candidate(models.Model):
    """A chemical and a disease in an article. It is never deleted, so decisions outlive models and edits."""

    # The article's key already holds it to a collection; this copy is for the indexes.
    collection = models.ForeignKey(
        "accounts.Collection", models.CASCADE, related_name="candidates", db_index=False, db_constraint=False
    )
    article = models.ForeignKey("corpus.Article", models.CASCADE, related_name="candidates", db_index=False)
    chemical_id = models.TextField()  # As the mentions give it.
    disease_id = models.TextField()
    chemical_mesh = models.TextField()  # Today's ID: for knowledge, grouping and export.
    disease_mesh = models.TextField()
    chemical_name = models.TextField()
    disease_name = models.TextField()
    chemical_found = models.BooleanField(default=True)  # Some mention in the text has this ID.
    disease_found = models.BooleanField(default=True)
    ctd_status = models.CharField(max_length=8, choices=CtdStatus, blank=True)  # Empty without CTD.
    file_relation = models.CharField(max_length=16, blank=True)  # The `RelationType` that the file claims.
    file_score = models.FloatField(null=True)
    added_by = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+", db_index=False
    )
    # The newest prediction, with two of its fields copied for sorting and filtering.
    prediction = models.ForeignKey(
        "Prediction", models.DO_NOTHING, null=True, related_name="+", db_index=False, db_constraint=False
    )
    score = models.FloatField(null=True)
    predicted = models.BooleanField(default=False)

    # `review` writes these. They are here so that its lists run off one index.
    outcome = models.CharField(max_length=12, blank=True)
    reject_reason = models.CharField(max_length=20, blank=True)
    judged_score = models.FloatField(null=True)
    mentions_changed_at = models.DateTimeField(null=True)
    foreign_id = models.BooleanField(default=False, db_default=False)  # Accepted, with an ID that CTD lacks.

    class Meta:
        indexes = [
            models.Index(fields=["collection", "id"], name="candidate_order"),
            models.Index(fields=["collection", "score"], name="candidate_score"),
            models.Index(
                fields=["collection", "id"], condition=Q(predicted=True), name="candidate_predicted"
            ),
            models.Index(
                fields=[
                    "collection",
                    "chemical_mesh",
                    "disease_mesh",
                    "outcome",
                    "predicted",
                    "ctd_status",
                    "score",
                ],
                condition=Q(predicted=True) | Q(outcome__gt=""),
                name="candidate_relations",
            ),
            models.Index(
                fields=["collection", "outcome", "reject_reason", "judged_score", "ctd_status"],
                condition=Q(outcome__gt=""),
                name="candidate_outcomes",
            ),
            models.Index(fields=["collection", "chemical_mesh", "disease_mesh"], name="candidate_pair"),
            models.Index(fields=["collection"], condition=Q(foreign_id=True), name="candidate_foreign_id"),
        ]
        constraints = [
            models.UniqueConstraint(
                fields=["article", "chemical_id", "disease_id"], name="one_candidate_a_pair"
            )
        ]

    def __str__(self) -> str:
        return f"{self.chemical_name} → {self.disease_name}"

    @property
    def in_text(self) -> bool:
        return self.chemical_found and self.disease_found


class Prediction(models.Model):
    """What one model said with one release of knowledge. Never edited."""

    candidate = models.ForeignKey(Candidate, models.CASCADE, related_name="predictions")
    model = models.TextField()
    release = models.ForeignKey(
        "knowledge.Release",
        models.DO_NOTHING,
        null=True,
        related_name="+",
        db_index=False,
        db_constraint=False,
    )
    score = models.FloatField()
    text_score = models.FloatField()
    therapeutic_score = models.FloatField(default=0)
    probably_treats = models.BooleanField(default=False)
    predicted = models.BooleanField()
    same_sentence = models.BooleanField(default=False)
    set_aside_for = models.TextField(blank=True)  # The ID of the more specific concept.
    sentences = models.JSONField(default=list)  # [start, end, weight], heaviest first.
    attention = models.JSONField(default=dict)  # Evidence type to weight.
    papers = models.JSONField(default=dict)  # Evidence type to other papers in CTD.
    team_papers = models.JSONField(default=dict)  # The same for the team's accepted relations.
    features = models.JSONField(default=list)  # [name, contribution], from a feature model.
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return f"{self.score:.2f} by {self.model}"

    @property
    def evidence(self) -> list[EvidenceSentence]:
        return [EvidenceSentence(*sentence) for sentence in self.sentences]


class Bundle(models.Model):
    """A model that an administrator added. While none is active, the shipped model scores."""

    name = models.TextField(unique=True)
    system = models.TextField()
    threshold = models.FloatField()
    figures = models.JSONField(default=dict)
    file = models.FileField()
    active = models.BooleanField(default=False)
    added_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    added_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["active"], condition=Q(active=True), name="one_active_bundle")
        ]

    def __str__(self) -> str:
        return self.name


class TrialScore(models.Model):
    """What a model on trial says about a candidate. Curators never see it."""

    job = models.ForeignKey("jobs.Job", models.CASCADE, related_name="trial_scores", db_index=False)
    candidate = models.ForeignKey(Candidate, models.CASCADE, related_name="+")
    score = models.FloatField()
    predicted = models.BooleanField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["job", "candidate"], name="one_trial_score")]

    def __str__(self) -> str:
        return f"{self.score:.2f}"
