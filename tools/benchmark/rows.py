"""One line of results, and the kinds of target that it can be held to."""

from collections.abc import Callable
from dataclasses import dataclass

SCORE_UNITS = ("F1", "% correct")  # Compared by difference; every other unit by ratio.


@dataclass(frozen=True)
class Target:
    text: str
    is_met: Callable[["Row"], bool]


@dataclass(frozen=True)
class Row:
    work: str
    ours: float
    unit: str
    peer: str = ""  # What `theirs` is a figure of: another tool, or ours under other settings.
    theirs: float | None = None
    target: Target | None = None
    note: str = ""

    @property
    def advantage(self) -> float:
        """How much better our figure is: a difference for scores, else a ratio that is above 1 when we lead."""
        if self.theirs is None:
            raise ValueError(f"{self.work} has no peer")
        if self.unit in SCORE_UNITS:
            return self.ours - self.theirs
        return self.ours / self.theirs if self.unit.endswith("/s") else self.theirs / self.ours

    @property
    def met(self) -> bool | None:
        return None if self.target is None else self.target.is_met(self)


def times(ratio: float) -> Target:
    return Target(f"{ratio:g}×", lambda row: row.advantage >= ratio)


def ahead() -> Target:
    return Target("ahead", lambda row: row.advantage > 0)


def within(points: float) -> Target:
    return Target(f"within {points:g}", lambda row: row.advantage >= -points)


def at_least(figure: float) -> Target:
    return Target(f"at least {figure:g}", lambda row: row.ours >= figure)


def under(figure: float) -> Target:
    return Target(f"under {figure:g}", lambda row: row.ours < figure)


HEADER = "| Work | Ours | Peer | Peer's | Ratio or lead | Target | Met | Note |\n|---|--:|---|--:|--:|---|---|---|"


def markdown(row: Row) -> str:
    is_score = row.unit in SCORE_UNITS

    def figure(value: float) -> str:
        digits = f"{value:.2f}" if is_score else f"{value:,.0f}" if value >= 100 else f"{value:.3g}"
        return f"{digits} {row.unit}"

    theirs = advantage = ""
    if row.theirs is not None:
        theirs = figure(row.theirs)
        advantage = f"{row.advantage:+.2f}" if is_score else f"{row.advantage:.2f}×"
    target = row.target.text if row.target else ""
    met = {None: "", True: "yes", False: "**no**"}[row.met]
    return f"| {' | '.join([row.work, figure(row.ours), row.peer, theirs, advantage, target, met, row.note])} |"
