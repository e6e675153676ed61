"""What a learner declares about itself, and how the learners are found."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cache
from importlib import import_module
from pkgutil import iter_modules
from typing import Literal, NamedTuple, TypeAlias

from tagger.engine import learners
from tagger.engine.learners.problem import Iteration, Problem
from tagger.engine.options import Options

Grid: TypeAlias = Mapping[str, Iterable[object]]  # The values to try for each option. None is the default.


class Learner(NamedTuple):
    algorithm: str
    optimizer: str | None
    learn: Callable[[Problem, Options], Iterator[Iteration]]  # It yields after every pass over the data.
    grid: Grid  # What `tune` tries, starting with the defaults.
    options: tuple[str, ...] = ("iterations", "l1", "l2")  # Those of `Options` that a user may give it.
    learns_chains: bool = False  # Whether it can learn transitions.
    learns_events: bool = True  # Whether it can take items one by one: documents, or tokens with outcome history.
    takes_supervision: bool = False  # Sentence weights and a start model; on chains, unknown labels too.
    learns_uncased: bool = False  # Whether it heeds `Problem.uncased`.
    learns_folded: bool = False  # Whether it heeds `Problem.runs` and `Problem.trail`.
    # For spans and for tags: the median of those fitted on the development splits of several public corpora.
    temperatures: tuple[float, float] = (1.0, 1.0)
    document_grid: Grid | None = None  # If it differs from `grid`.
    suited_values: Literal["any", "counts", "about 1"] = "any"  # Of a document's features.
    rank: int = 100  # Of the learners that fit a user's options, the one of lowest rank is taken.

    @property
    def name(self) -> str:
        return f"{self.algorithm} by {self.optimizer}" if self.optimizer else self.algorithm


def as_crf_and_maxent(crf: Learner, maxent_temperatures: tuple[float, float]) -> list[Learner]:
    """Maximum entropy is the chain model on sequences of one token, so one optimizer serves both."""
    chain = crf._replace(learns_chains=True, learns_events=False)
    return [chain, crf._replace(algorithm="maxent", temperatures=maxent_temperatures, rank=crf.rank + 10)]


@cache
def all_learners() -> list[Learner]:
    """List the learners by rank. This imports them all, so a learner imports a heavy library only when it runs."""
    modules = [import_module(f"{learners.__name__}.{module.name}") for module in iter_modules(learners.__path__)]
    found = [learner for module in modules for learner in getattr(module, "LEARNERS", ())]
    return sorted(found, key=lambda learner: learner.rank)
