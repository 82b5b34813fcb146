from collections.abc import Iterable
from typing import Any

from django.db import models
from django.db.models import Q
from django.db.models.functions import Lower

from cid_model.documents import Document, Mention, Origin, Relation, RelationType

LARGEST_PMID = 999_999_999
_ORIGINS = {origin.value: origin for origin in Origin}  # Faster than calling the enum for every mention.
QUEUED = Q(scored=True, finished=False)


class Article(models.Model):
    """Mentions are only ever read and written with their text, so they are stored in its row."""

    collection = models.ForeignKey(
        "accounts.Collection", models.CASCADE, related_name="articles", db_index=False
    )
    job = models.ForeignKey("jobs.Job", models.SET_NULL, null=True, related_name="articles")
    pmid = models.IntegerField(null=True)
    label = models.TextField(blank=True)  # The ID as the file gave it.
    doi = models.TextField(blank=True)
    title = models.TextField(blank=True)
    abstract = models.TextField(blank=True)
    journal = models.TextField(blank=True)
    year = models.IntegerField(null=True)
    fingerprint = models.CharField(max_length=32)  # Of the text, to recognise a duplicate.
    mention_rows = models.JSONField(default=list)
    relation_rows = models.JSONField(default=list)  # The file's claims; never decisions.
    annotated = models.BooleanField(default=False)  # The tagger and linker have had their one turn.
    version = models.PositiveIntegerField(default=0)  # Rises whenever the mentions or the PMID change.
    created_at = models.DateTimeField(auto_now_add=True)

    # `extraction` and `review` write the rest. It is here so that queues and lists run off one index.
    scored = models.BooleanField(default=False)  # It has its candidates, and can be reviewed.
    scored_version = models.PositiveIntegerField(default=0)
    scored_with = models.TextField(blank=True)  # The model and the release.
    scoring_failed = models.BooleanField(default=False)
    predicted_count = models.PositiveIntegerField(default=0)
    new_count = models.PositiveIntegerField(default=0)  # Predicted, and new to CTD.
    expected_new = models.FloatField(default=0)  # The sum of the scores of the pairs that CTD lacks.
    top_score = models.FloatField(default=0)
    uncertainty = models.FloatField(default=0)  # 1 when some pair scores 0.5; 0 when all score 0 or 1.
    state = models.CharField(max_length=12, default="new")
    double = models.BooleanField(default=False)
    blind = models.BooleanField(default=False)
    finished = models.BooleanField(default=False, db_default=False)  # Its state takes it off the queue.

    class Meta:
        indexes = [
            models.Index(fields=["collection", "-expected_new", "id"], condition=QUEUED, name="queue_new"),
            models.Index(fields=["collection", "-top_score", "id"], condition=QUEUED, name="queue_score"),
            models.Index(fields=["collection", "-uncertainty", "id"], condition=QUEUED, name="queue_doubt"),
            models.Index(fields=["collection", "id"], condition=QUEUED, name="queue_upload"),
            models.Index(fields=["collection", "state", "id", "expected_new"], name="article_state"),
            models.Index(fields=["collection", "scored_with"], name="article_scored_with"),
            models.Index(fields=["collection", "id"], name="article_order"),
            models.Index(fields=["fingerprint"], name="article_fingerprint"),
            models.Index(Lower("doi"), condition=~Q(doi=""), name="article_doi"),
        ]
        constraints = [
            models.UniqueConstraint(fields=["collection", "pmid"], name="one_article_a_pmid"),
            models.UniqueConstraint(
                fields=["collection", "fingerprint"], condition=Q(pmid=None), name="one_article_a_text"
            ),
        ]

    def __str__(self) -> str:
        return f"PMID {self.pmid}" if self.pmid else self.label or f"Article {self.pk}"

    @property
    def text(self) -> str:
        return f"{self.title} {self.abstract}"

    @property
    def title_only(self) -> bool:
        return not self.abstract.strip()

    @property
    def awaits_scores(self) -> bool:
        return not self.scored or self.scored_version < self.version

    @property
    def paper(self) -> int:
        """The number that evidence cites it by, so that its own can be left out even without a PMID."""
        return self.pmid or LARGEST_PMID - self.pk

    @property
    def mentions(self) -> tuple[Mention, ...]:
        return tuple(
            Mention(start, end, text, kind, tuple(ids), tuple(parts), _ORIGINS[origin])
            for start, end, text, kind, ids, parts, origin in self.mention_rows
        )

    @property
    def relations(self) -> tuple[Relation, ...]:
        return tuple(
            Relation(chemical, disease, RelationType(kind), score)
            for chemical, disease, kind, score in self.relation_rows
        )

    @property
    def document(self) -> Document:
        identifier = str(self.pmid) if self.pmid else self.label
        return Document(
            identifier,
            self.title,
            self.abstract,
            self.mentions,
            self.relations,
            self.journal,
            self.year,
            self.doi,
        )


def mention_rows(mentions: Iterable[Mention]) -> list[Any]:
    return [(m.start, m.end, m.text, m.type, m.ids, m.parts, m.origin) for m in mentions]


def relation_rows(relations: Iterable[Relation]) -> list[Any]:
    return [(r.chemical, r.disease, r.type, r.score) for r in relations]
