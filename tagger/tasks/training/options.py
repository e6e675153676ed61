"""A user's options, and the learner that they ask for."""

from collections.abc import Iterable
from os import PathLike
from typing import TYPE_CHECKING, Any, NamedTuple

from tagger.engine.learners.learner import Learner, all_learners
from tagger.engine.learners.problem import Settings
from tagger.kernels.features.program import BLOCK
from tagger.support.errors import TaggerError
from tagger.support.errors import check_number as check_number
from tagger.support.threads import MOST_THREADS, default_threads
from tagger.tasks.training.selection import Selection

if TYPE_CHECKING:
    from tagger.tasks.trees.heads import HeadRules

_LARGEST = 2**63 - 1
_RANGES = {
    "iterations": (1, 10**6),
    "l1": (0, 10**6),
    "l2": (0, 10**6),
    "cutoff": (0, _LARGEST),
    "beam": (1, BLOCK),
    "threads": (1, MOST_THREADS),
}


class Options(NamedTuple):
    """Those options of `train` that leave the features as they are."""

    algorithm: str | None = None
    optimizer: str | None = None
    iterations: int | None = None
    l1: float | None = None
    l2: float | None = None
    cutoff: int | None = None
    beam: int | None = None
    threads: int | None = None
    seed: int = 0
    select: str | None = None
    weighting: str | None = None  # For documents.
    head_rules: "HeadRules | str | PathLike[str] | None" = None  # For trees.

    @classmethod
    def popped(cls, keywords: dict[str, Any]) -> "Options":
        """Taken out of the keywords of a call, and checked."""
        options = cls(**{name: keywords.pop(name) for name in cls._fields if name in keywords})
        options.check()
        return options

    def check(self) -> None:
        _ = self.selection
        check_number("seed", self.seed, 0, _LARGEST, required=True)
        for name, (low, high) in _RANGES.items():
            check_number(name, getattr(self, name), low, high, whole=name not in ("l1", "l2"))

    @property
    def selection(self) -> Selection | None:
        return None if self.select is None else Selection.of(self.select)

    @property
    def settings(self) -> Settings:
        return Settings(self.iterations, self.l1, self.l2, self.seed, self.threads or default_threads())

    def learner(self, has_history: bool = False) -> Learner:
        """The first that fits. `has_history` says whether the features read earlier labels."""
        named = [each for each in all_learners() if self.algorithm in (None, each.algorithm)]
        if not named:
            choices = _listed(each.algorithm for each in all_learners())
            raise TaggerError(f"unknown algorithm {self.algorithm!r}. Choose from {choices}.")
        matching = [each for each in named if self.optimizer in (None, each.optimizer)]
        if not matching:
            choices = _listed(each.optimizer for each in named)
            remedy = f"Choose from {choices}." if choices else "It has none to choose."
            raise TaggerError(
                f"{self.optimizer!r} is not an optimizer for {self.algorithm or 'any algorithm'}. {remedy}"
            )
        learner = next((each for each in matching if each.learns_events or not has_history), None)
        if learner is None:
            raise TaggerError(
                f"{self.algorithm} cannot use outcome history: a chain scores all label sequences at once, and its "
                "transitions do that job. Leave out the generators that read earlier labels, "
                "or use --algorithm maxent or perceptron."
            )
        for option in ("iterations", "l1", "l2"):
            if getattr(self, option) is not None and option not in learner.options:
                raise TaggerError(f"{learner.optimizer or learner.algorithm} has no use for --{option}. Leave it out.")
        return learner


def _listed(names: Iterable[str | None]) -> str:
    return ", ".join(dict.fromkeys(filter(None, names)))
