"""Settles which learner a user's options ask for."""

from collections.abc import Callable, Iterator
from importlib import import_module
from typing import Any, NamedTuple

from tagger.errors import TaggerError
from tagger.kernels.program import BLOCK
from tagger.learners.problem import Iteration, Problem, Settings
from tagger.model import Model
from tagger.threads import default_threads
from tagger.training.selection import Selection


class Learner(NamedTuple):
    algorithm: str
    optimizer: str | None
    module: str
    options: tuple[str, ...]  # Those of `Settings` that it heeds, beside seed and threads.
    chain: bool  # Whether it can learn transitions,
    history: bool  # and whether it can instead take tokens one by one, with earlier labels as features.

    @property
    def is_guided(self) -> bool:
        """Whether it takes sentence weights and a start model; as a chain, unknown labels too."""
        return self.module in ("adagrad", "lbfgs")

    @property
    def learn(self) -> Callable[[Problem, Settings], Iterator[Iteration]]:
        learn: Callable[[Problem, Settings], Iterator[Iteration]] = import_module(
            f"tagger.learners.{self.module}"
        ).learn
        return learn


_PENALISED = ("iterations", "l1", "l2")
LEARNERS = (  # The first that fits is the default.
    Learner("crf", "adagrad", "adagrad", _PENALISED, chain=True, history=False),
    Learner("crf", "lbfgs", "lbfgs", _PENALISED, chain=True, history=False),
    Learner("maxent", "adagrad", "adagrad", _PENALISED, chain=False, history=True),
    Learner("maxent", "lbfgs", "lbfgs", _PENALISED, chain=False, history=True),
    Learner("maxent", "gis", "gis", ("iterations",), chain=False, history=True),
    Learner("perceptron", None, "perceptron", ("iterations",), chain=True, history=True),
    Learner("naive-bayes", None, "naive_bayes", (), chain=False, history=True),
    Learner("crfsuite", "lbfgs", "crfsuite", _PENALISED, chain=True, history=False),
)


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
    head_rules: Any = None  # For trees.

    def check(self) -> None:
        _ = self.selection
        for name, high in (("iterations", 10**6), ("beam", BLOCK), ("threads", 1024)):
            check_number(name, getattr(self, name), 1, high)
        for name, value in (("cutoff", self.cutoff), ("seed", -1 if self.seed is None else self.seed)):
            check_number(name, value, 0, 2**63 - 1)
        for name, penalty in (("l1", self.l1), ("l2", self.l2)):
            check_number(name, penalty, 0, 10**6, whole=False)

    @property
    def selection(self) -> Selection | None:
        return None if self.select is None else Selection.of(self.select)

    @property
    def settings(self) -> Settings:
        return Settings(self.iterations, self.l1, self.l2, self.seed, self.threads or default_threads())

    def learner(self, has_history: bool, start: Model | None) -> Learner:
        if self.weighting is not None:
            raise TaggerError("--weighting is for documents, as with --task categorize. Leave it out.")
        if self.head_rules is not None:
            raise TaggerError("--head-rules is for a parser, as with --task parse. Leave it out.")
        algorithm = self.algorithm or ("maxent" if getattr(start, "beam", 0) else None)
        return choose_learner(algorithm, self.optimizer, has_history, self.settings)

    def wants_history(self, start: Model | None) -> bool:
        return not self.learner(False, start).chain


def choose_learner(algorithm: str | None, optimizer: str | None, has_history: bool, settings: Settings) -> Learner:
    fitting = [learner for learner in LEARNERS if algorithm in (None, learner.algorithm)]
    if not fitting:
        raise TaggerError(
            f"unknown algorithm {algorithm!r}. Choose from {_listed(each.algorithm for each in LEARNERS)}."
        )
    if not (matching := [learner for learner in fitting if optimizer in (None, learner.optimizer)]):
        choices = _listed(learner.optimizer for learner in fitting)
        remedy = f"Choose from {choices}." if choices else "It has none to choose."
        raise TaggerError(f"{optimizer!r} is not an optimizer for {algorithm or 'any algorithm'}. {remedy}")
    if not (able := [learner for learner in matching if learner.history or not has_history]):
        raise TaggerError(
            f"{algorithm} cannot use outcome history: a chain scores all label sequences at once, and its transitions "
            "do that job. Leave out the generators that read earlier labels, or use --algorithm maxent or perceptron."
        )
    for option in _PENALISED:
        if getattr(settings, option) is not None and option not in able[0].options:
            raise TaggerError(f"{able[0].optimizer or able[0].algorithm} has no use for --{option}. Leave it out.")
    return able[0]


def check_number(name: str, value: object, low: float, high: float, whole: bool = True) -> None:
    from numbers import Integral, Real

    if value is not None and not (isinstance(value, Integral if whole else Real) and low <= value <= high):  # type: ignore[operator]
        raise TaggerError(f"{name} must be a {'whole ' * whole}number from {low:,} to {high:,}, not {value!r}")


def _listed(names: Iterator[str | None]) -> str:
    return ", ".join(dict.fromkeys(filter(None, names)))
