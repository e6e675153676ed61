"""Runs a learner to its end, and keeps its last model or its best."""

from collections.abc import Callable
from time import perf_counter
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from tagger.evaluation import Scores
from tagger.learners.learner import Learner
from tagger.learners.problem import Problem, Settings, Solution
from tagger.trained import AnyTrained


class Progress(NamedTuple):
    """What `train` reports after each iteration."""

    iteration: int
    planned: int
    loss: float | None
    dev: Scores | None


Callback: TypeAlias = Callable[[Progress], object] | None


def iterate(
    learner: Learner,
    problem: Problem,
    settings: Settings,
    model_of: Callable[[Solution], AnyTrained],
    held_out: object,
    callback: Callback,
    sizes: dict[str, int],
    started: float,
) -> tuple[AnyTrained, dict[str, Any]]:
    """The model, and the record of its training. That holds the data's `sizes`, and the time since `started`."""
    best: tuple[Progress, AnyTrained] | None = None
    history, indexed = [], perf_counter()
    for number, iteration in enumerate(learner.learn(problem, settings), 1):
        progress = Progress(number, iteration.planned, iteration.loss, None)
        if held_out is not None:
            candidate = model_of(iteration.solution())
            progress = progress._replace(dev=candidate.evaluate(held_out, threads=settings.threads))
            if best is None or _merit(progress) >= _merit(best[0]):
                best = progress, candidate
        history.append({"iteration": number, "loss": progress.loss, "dev": progress.dev and progress.dev.headline})
        answer = callback(progress) if callback else None
        if isinstance(answer, bool | np.bool_) and answer:  # Not just any true value, such as what `write` returns.
            break
    kept, model = best or (progress, model_of(iteration.solution()))
    return model, {
        "algorithm": learner.algorithm,
        "optimizer": learner.optimizer,
        **sizes,
        "features": problem.feature_count,
        "iterations": progress.iteration,
        "kept_iteration": kept.iteration,
        "objective": kept.loss,
        "dev": kept.dev.headline if kept.dev else None,
        "seed": int(settings.seed),
        "history": history,
        "seconds": {"indexing": indexed - started, "learning": perf_counter() - indexed},
    }


def _merit(progress: Progress) -> float:
    return progress.dev.headline if progress.dev else 0.0
