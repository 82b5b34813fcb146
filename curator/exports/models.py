from django.conf import settings
from django.db import models


class Snapshot(models.Model):
    """An export as it was made. Later decisions never change it."""

    collection = models.ForeignKey("accounts.Collection", models.CASCADE, related_name="snapshots")
    created_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    created_at = models.DateTimeField()
    layout = models.CharField(max_length=20)
    new_to_ctd = models.BooleanField(default=False)
    since = models.ForeignKey("self", models.CASCADE, null=True, related_name="+")
    rows = models.PositiveIntegerField()  # The accepted relations in it, counted by article and pair.
    size = models.PositiveBigIntegerField()
    sha256 = models.CharField(max_length=64)
    file = models.FileField()
    filename = models.TextField()
    content_type = models.TextField()

    def __str__(self) -> str:
        return self.filename


class ExportedRelation(models.Model):
    """What a snapshot holds, for a relation's history and for exports of what is new since."""

    # Written in bulk, from rows that were just read: checking each key would only slow that down.
    snapshot = models.ForeignKey(Snapshot, models.CASCADE, related_name="relations", db_constraint=False)
    candidate = models.ForeignKey(
        "extraction.Candidate", models.DO_NOTHING, related_name="exports", db_constraint=False
    )
    outcome = models.CharField(max_length=12)
    pmid = models.IntegerField()  # 0 for none. A relation is new again once its PMID is given or changed.

    def __str__(self) -> str:
        return f"{self.outcome} in {self.snapshot}"
