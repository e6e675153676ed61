"""One line of results, and the kinds of target that it can be held to."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, ClassVar

SCORE_UNITS = ("F1", "% correct")  # Compared by difference; every other unit by ratio.


@dataclass(frozen=True)
class Target:
    text: str
    is_met: Callable[["Row"], bool]


@dataclass(frozen=True)
class Row:
    HEADER: ClassVar = (
        "| Work | Ours | Peer | Peer's | Ratio or lead | Target | Met | Note |\n|---|--:|---|--:|--:|---|---|---|"
    )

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

    def cells(self) -> list[str]:
        theirs = advantage = ""
        if self.theirs is not None:
            theirs = _figure(self.theirs, self.unit)
            advantage = f"{self.advantage:+.2f}" if self.unit in SCORE_UNITS else f"{self.advantage:.2f}×"
        target = self.target.text if self.target else ""
        met = {None: "", True: "yes", False: "**no**"}[self.met]
        return [self.work, _figure(self.ours, self.unit), self.peer, theirs, advantage, target, met, self.note]

    def as_dict(self) -> dict[str, Any]:
        return vars(self) | {"target": self.target and self.target.text, "met": self.met}


@dataclass(frozen=True)
class Timings:
    """Seconds through each interface, on a small input and on a large one."""

    HEADER: ClassVar = (
        "| Work | Library, small | Library, large | Command, small | Command, large |\n|---|--:|--:|--:|--:|"
    )

    work: str
    library: tuple[float, float]
    command: tuple[float, float]

    def cells(self) -> list[str]:
        return [
            self.work,
            *(f"{seconds:.2f} s" if seconds > 0.1 else f"{seconds:.3f} s" for seconds in self.library + self.command),
        ]

    def as_dict(self) -> dict[str, Any]:
        return vars(self)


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


def markdown(row: Row | Timings) -> str:
    return f"| {' | '.join(row.cells())} |"


def _figure(value: float, unit: str) -> str:
    digits = f"{value:.2f}" if unit in SCORE_UNITS else f"{value:,.0f}" if value >= 100 else f"{value:.3g}"
    return f"{digits} {unit}"
