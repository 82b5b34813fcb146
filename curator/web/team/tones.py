"""The colour of each outcome and state, and bars that show their shares."""

from collections.abc import Mapping

from curator.review.models import Outcome, State
from curator.web.team.plots import Part, stacked

OUTCOMES: dict[str, str] = {
    Outcome.ACCEPTED: "good",
    Outcome.THERAPEUTIC: "violet",
    Outcome.REJECTED: "bad",
    Outcome.DISPUTED: "warn",
    Outcome.UNSURE: "warn faint",
    Outcome.HELD: "info faint",
    Outcome.UNDECIDED: "neutral blank",
}
STATES: dict[str, str] = {
    State.DONE: "info",
    State.NOTHING: "info faint",
    State.FULL_TEXT: "warn",
    State.SECOND: "violet",
    State.STARTED: "violet faint",
    State.NEW: "neutral blank",
}


def outcome_bar(counts: Mapping[str, int]) -> list[Part]:
    return stacked((Outcome(name).label, counts.get(name, 0), tone) for name, tone in OUTCOMES.items())


def state_bar(counts: Mapping[str, int]) -> list[Part]:
    return stacked((State(name).label, counts.get(name, 0), tone) for name, tone in STATES.items())
