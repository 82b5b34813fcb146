from django.db import models
from django.db.models import Q


class CtdStatus(models.TextChoices):
    """Whether CTD has a marker/mechanism row for a pair, as seen from one article."""

    NEW = "new", "New to CTD"
    OTHER_PAPERS = "other", "In CTD from other papers"
    THIS_PAPER = "own", "CTD already has it from this paper"


class Release(models.Model):
    """A CTD file, loaded whole and then switched to. One with a collection serves that collection alone."""

    class State(models.TextChoices):
        LOADING = "loading"
        ACTIVE = "active"
        RETIRED = "retired"  # Its rows are gone; predictions still name it.

    collection = models.ForeignKey("accounts.Collection", models.CASCADE, null=True, related_name="+")
    name = models.TextField()
    state = models.CharField(max_length=8, choices=State, default=State.LOADING)
    curated_rows = models.BigIntegerField(default=0)
    inferred_rows = models.BigIntegerField(default=0)
    loaded_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["state"], condition=Q(state="active", collection=None), name="one_active_ctd_release"
            ),
            models.UniqueConstraint(
                fields=["collection"], condition=Q(state="active"), name="one_active_private_release"
            ),
        ]

    def __str__(self) -> str:
        return self.name


class CuratedRelation(models.Model):
    """One of CTD's curated rows, by today's MeSH IDs."""

    release = models.ForeignKey(Release, models.CASCADE, related_name="curated", db_index=False)
    chemical = models.TextField()
    disease = models.TextField()
    type = models.CharField(max_length=16)  # marker/mechanism or therapeutic
    pmids = models.JSONField()

    class Meta:
        indexes = [models.Index(fields=["release", "chemical", "disease", "type"], name="curated_pair")]

    def __str__(self) -> str:
        return f"{self.chemical} {self.disease} {self.type}"


class InferredRelation(models.Model):
    """A run of CTD's inferred rows for one pair. Shown to curators, never fed to the model."""

    # Checking the key row by row would double the time that millions of them take to load.
    release = models.ForeignKey(
        Release, models.CASCADE, related_name="inferred", db_index=False, db_constraint=False
    )
    chemical = models.TextField()
    disease = models.TextField()
    genes = models.PositiveIntegerField()

    class Meta:
        indexes = [models.Index(fields=["release", "chemical", "disease"], name="inferred_pair")]

    def __str__(self) -> str:
        return f"{self.chemical} {self.disease}"


class Term(models.Model):
    """CTD's name and CAS number for a chemical or disease."""

    release = models.ForeignKey(Release, models.CASCADE, related_name="terms", db_index=False)
    concept = models.TextField()
    name = models.TextField()
    cas = models.TextField(blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["release", "concept"], name="one_term_a_concept")]

    def __str__(self) -> str:
        return self.name


class TeamRelation(models.Model):
    """A relation that a team accepted: knowledge for the other articles of its collection."""

    collection = models.ForeignKey("accounts.Collection", models.CASCADE, related_name="+", db_index=False)
    paper = models.BigIntegerField()  # `Article.paper`
    chemical = models.TextField()
    disease = models.TextField()
    type = models.CharField(max_length=16)

    class Meta:
        indexes = [models.Index(fields=["collection", "chemical", "disease"], name="team_pair")]
        constraints = [
            models.UniqueConstraint(
                fields=["collection", "paper", "chemical", "disease", "type"], name="one_team_relation"
            )
        ]

    def __str__(self) -> str:
        return f"{self.chemical} {self.disease} {self.type}"


class MeshTable(models.Model):
    """A vocabulary made by `load_mesh`. The newest replaces the shipped one."""

    file = models.FileField()
    loaded_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return f"MeSH loaded {self.loaded_at:%Y-%m-%d}"
