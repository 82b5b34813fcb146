from django.conf import settings
from django.db import models
from django.db.models import Q


class State(models.TextChoices):
    QUEUED = "queued"
    RUNNING = "running"
    SUCCEEDED = "succeeded"
    FAILED = "failed"
    CANCELLED = "cancelled"


OPEN = (State.QUEUED, State.RUNNING)


class Queue(models.TextChoices):
    DEFAULT = "default"
    MODEL = "model"


class Job(models.Model):
    """Something that a user asked for. Workers do it in chunks."""

    class Kind(models.TextChoices):
        IMPORT = "import"
        FETCH = "fetch"
        RESCORE = "rescore"
        EDIT = "edit", "Rescore an edited article"
        CTD = "ctd", "Load CTD"
        COMPARE = "compare", "Compare models"
        DELETE = "delete", "Delete a collection"

    collection = models.ForeignKey("accounts.Collection", models.CASCADE, null=True, related_name="jobs")
    created_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    kind = models.CharField(max_length=16, choices=Kind)
    title = models.TextField()
    state = models.CharField(max_length=16, choices=State, default=State.QUEUED)
    error = models.TextField(blank=True)
    idempotency_key = models.CharField(max_length=255, blank=True)
    request_digest = models.CharField(max_length=64, blank=True)
    # Articles scored and to score. `total` grows while the input is being read.
    done = models.BigIntegerField(default=0)
    total = models.BigIntegerField(default=0)
    # How far through its input the job is: in bytes for files, in PMIDs for a fetch.
    input_done = models.BigIntegerField(default=0)
    input_total = models.BigIntegerField(default=0)
    counts = models.JSONField(default=dict)
    created_at = models.DateTimeField(auto_now_add=True)
    started_at = models.DateTimeField(null=True)
    served_at = models.DateTimeField(null=True)  # Workers take the job that has waited longest.
    finished_at = models.DateTimeField(null=True)

    class Meta:
        indexes = [models.Index(fields=["state"], name="job_state")]
        constraints = [
            models.UniqueConstraint(
                fields=["created_by", "idempotency_key"],
                condition=~Q(idempotency_key=""),
                name="one_job_an_idempotency_key",
            )
        ]

    def __str__(self) -> str:
        return f"job {self.pk}"

    @property
    def heading(self) -> str:
        """A comparison's title is only the name of the model that it tries."""
        return f"{self.get_kind_display()}: {self.title}" if self.kind == self.Kind.COMPARE else self.title

    @property
    def is_open(self) -> bool:
        return self.state in OPEN

    @property
    def can_retry(self) -> bool:
        return self.state in (State.FAILED, State.CANCELLED)


class Chunk(models.Model):
    """Work that is left to do. The transaction that stores its last results deletes it."""

    job = models.ForeignKey(Job, models.CASCADE, related_name="chunks", db_index=False)
    step = models.CharField(max_length=200)  # The dotted path of a `Step`.
    arguments = models.JSONField(default=dict)
    queue = models.CharField(max_length=16, choices=Queue)
    state = models.CharField(max_length=16, choices=State, default=State.QUEUED)
    cursor = models.JSONField(default=dict)  # Where a long step resumes.
    attempt = models.PositiveIntegerField(default=0)
    holder = models.UUIDField(null=True)  # New at each claim, so a worker that was given up on can't commit.
    lease_until = models.DateTimeField(null=True)
    error = models.TextField(blank=True)

    class Meta:
        indexes = [
            models.Index(fields=["job", "queue", "state", "id"], name="chunk_next"),
            models.Index(fields=["lease_until"], condition=Q(state="running"), name="chunk_leases"),
        ]

    def __str__(self) -> str:
        return f"job {self.job_id} chunk {self.pk}"


class Upload(models.Model):
    """A job's input, kept in file storage until the job no longer needs it."""

    job = models.ForeignKey(Job, models.CASCADE, related_name="uploads")
    name = models.TextField()
    file = models.FileField()

    def __str__(self) -> str:
        return self.name


class ReportLine(models.Model):
    class Level(models.TextChoices):
        ERROR = "error"
        WARNING = "warning"
        NOTE = "note"

    job = models.ForeignKey(Job, models.CASCADE, related_name="report")
    level = models.CharField(max_length=8, choices=Level)
    file = models.TextField(blank=True)
    line = models.BigIntegerField(null=True)
    document_id = models.TextField(blank=True)  # The PMID, or whatever ID the file gave.
    message = models.TextField()

    def __str__(self) -> str:
        return self.message


class Worker(models.Model):
    """A worker's heartbeat."""

    name = models.CharField(max_length=255, unique=True)
    queues = models.JSONField(default=list)
    device = models.CharField(max_length=100, blank=True)  # Empty until it has loaded a model.
    started_at = models.DateTimeField(auto_now_add=True)
    seen_at = models.DateTimeField()

    def __str__(self) -> str:
        return self.name
