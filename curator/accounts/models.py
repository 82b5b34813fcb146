from django.contrib.auth.models import AbstractUser
from django.core.validators import MaxValueValidator
from django.db import models


class User(AbstractUser):
    """A superuser administers the site (people, CTD, models), and sees a collection only as its member."""

    def __str__(self) -> str:
        return self.get_full_name() or self.username


class Role(models.TextChoices):
    LEAD = "lead"
    CURATOR = "curator"
    VIEWER = "viewer"


class QueueOrder(models.TextChoices):
    NEW = "new", "Most expected relations new to CTD"
    SCORE = "score", "Highest score"
    UNCERTAINTY = "uncertainty", "Most uncertain"
    UPLOAD = "upload", "Upload order"


class Collection(models.Model):
    name = models.CharField(max_length=200)
    guidelines = models.TextField(blank=True, max_length=50_000)
    is_demo = models.BooleanField(default=False)
    is_archived = models.BooleanField(default=False)
    double_review_percent = models.PositiveSmallIntegerField(default=0, validators=[MaxValueValidator(100)])
    queue_order = models.CharField(max_length=12, choices=QueueOrder, default=QueueOrder.NEW)
    created_at = models.DateTimeField(auto_now_add=True)

    role: str  # The asking user's, set by `access`.

    class Meta:
        constraints = [
            models.CheckConstraint(
                condition=models.Q(double_review_percent__lte=100), name="double_review_is_a_share"
            )
        ]

    def __str__(self) -> str:
        return self.name


class Membership(models.Model):
    collection = models.ForeignKey(Collection, models.CASCADE, related_name="memberships")
    user = models.ForeignKey(User, models.PROTECT, related_name="memberships")
    role = models.CharField(max_length=8, choices=Role)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["user", "collection"], name="one_role_a_collection"),
            models.CheckConstraint(condition=models.Q(role__in=Role.values), name="known_role"),
        ]

    def __str__(self) -> str:
        return f"{self.user}, {self.role} of {self.collection}"


class Token(models.Model):
    user = models.ForeignKey(User, models.CASCADE, related_name="tokens")
    name = models.CharField(max_length=100)
    digest = models.CharField(max_length=64, unique=True)
    prefix = models.CharField(max_length=12)  # Enough for its owner to tell which token this is.
    created_at = models.DateTimeField(auto_now_add=True)
    last_used_at = models.DateTimeField(null=True, blank=True)

    def __str__(self) -> str:
        return f"{self.name} ({self.prefix}…)"


class Invitation(models.Model):
    """A link that admits one person. Using or withdrawing it deletes the row."""

    collection = models.ForeignKey(Collection, models.CASCADE, related_name="invitations")
    role = models.CharField(max_length=8, choices=Role)
    label = models.CharField(max_length=200, blank=True)  # Whom it is meant for, as a reminder.
    digest = models.CharField(max_length=64, unique=True)
    created_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)
    expires_at = models.DateTimeField()

    def __str__(self) -> str:
        return f"Invitation to {self.collection} as {self.role}"
