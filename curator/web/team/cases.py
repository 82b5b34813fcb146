"""A pair in one article, with its evidence and verdicts, as the browser and adjudication show it."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any
from uuid import uuid4

from django import forms
from django.db.models import QuerySet

from cid_model.documents import CHEMICAL, DISEASE
from curator.accounts.models import User
from curator.extraction.models import Candidate
from curator.review import decisions
from curator.review.models import MAX_KEY, MAX_NOTE, Decision, Outcome, Reason, Verdict
from curator.review.verdicts import Log, PairVerdicts, logs, visible_to
from curator.web.highlights import Mark, highlight
from curator.web.refusals import cleaned
from curator.web.team import tones

SENTENCES = 2
UNDO = "undo"
BUTTONS = [
    (Verdict.ACCEPT, "Accept", "a"),
    (Verdict.THERAPEUTIC, "Therapeutic", "t"),
    (Verdict.REJECT, "Reject", "r"),
    (Verdict.UNSURE, "Unsure", "u"),
]
CHOICES = {"buttons": BUTTONS, "reasons": Reason.choices}


@dataclass
class Case:
    candidate: Candidate
    log: Log
    verdicts: PairVerdicts
    key: str

    @property
    def outcome(self) -> tuple[str, str]:
        """Its label and its tone."""
        return Outcome(self.candidate.outcome).label, tones.OUTCOMES[self.candidate.outcome]

    @property
    def last_step(self) -> int:
        return self.log.seen(None)

    @cached_property
    def marks(self) -> list[Mark]:
        ends = {CHEMICAL: self.candidate.chemical_id, DISEASE: self.candidate.disease_id}
        return [
            Mark(m.start, m.end, m.type) for m in self.candidate.article.mentions if ends.get(m.type) in m.ids
        ]

    @property
    def whole_text(self) -> str:
        return highlight(self.candidate.article.text, self.marks)

    @property
    def sentences(self) -> list[str]:
        """The model's evidence in reading order, or the whole text for a pair that it has not scored."""
        prediction, text = self.candidate.prediction, self.candidate.article.text
        evidence = sorted(prediction.evidence[:SENTENCES]) if prediction else []
        return [highlight(text, self.marks, start, end) for start, end, _ in evidence] or [self.whole_text]


def with_evidence(candidates: QuerySet[Candidate]) -> QuerySet[Candidate]:
    return candidates.select_related("article", "prediction")


def cases(user: User, candidates: Iterable[Candidate]) -> list[Case]:
    shown = list(candidates)
    visible = Decision.objects.filter(visible_to(user), candidate__in=shown).select_related("curator")
    found = logs(visible)
    return [Case(c, found[c.pk], PairVerdicts.of(found[c.pk], user), uuid4().hex) for c in shown]


class VerdictForm(forms.Form):
    verdict = forms.ChoiceField(choices=[*((value, label) for value, label, _ in BUTTONS), (UNDO, "Undo")])
    reason = forms.ChoiceField(choices=Reason.choices, required=False)
    key = forms.CharField(max_length=MAX_KEY)

    def clean(self) -> dict[str, Any]:
        # The list of reasons is sent along with every button.
        if self.cleaned_data.get("verdict") != Verdict.REJECT:
            self.cleaned_data["reason"] = ""
        return self.cleaned_data


class CaseForm(VerdictForm):
    seen = forms.IntegerField()
    version = forms.IntegerField()
    prediction = forms.IntegerField(required=False)
    note = forms.CharField(required=False, max_length=MAX_NOTE)

    def save(self, user: User, candidate: Candidate, ruling: bool = False) -> None:
        data = cleaned(self)
        sent = {"seen": data["seen"], "key": data["key"], "ruling": ruling}
        if data["verdict"] == UNDO:
            decisions.undo(user, candidate, **sent)
        else:
            on_screen = {"prediction_id": data["prediction"], "version": data["version"]}
            note = data["note"] if "note" in self.data else None
            decisions.decide(
                user, candidate, data["verdict"], reason=data["reason"], note=note, **on_screen, **sent
            )
