"""Runs a learner to its end, and keeps its last model or its best."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from time import perf_counter
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from tagger.engine.learners.learner import Learner
from tagger.engine.learners.problem import Iteration, Problem, Solution
from tagger.engine.options import Options
from tagger.evaluation import Scores
from tagger.support.threads import Result, stop_if_abandoned
from tagger.tasks.tokens.continuing import without_types
from tagger.tasks.trained import AnyTrained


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
    options: Options,
    model_of: Callable[[Solution], AnyTrained],
    held_out: object,
    callback: Callback,
    sizes: dict[str, int],
    started: float,
    may_score_in_thread: bool = False,
    unscored: frozenset[str] = frozenset(),
) -> tuple[AnyTrained, dict[str, Any]]:
    """The model, and the record of its training. That holds the data's `sizes`, and the time since `started`.

    Spans of the `unscored` types do not count against a model on `held_out`.
    """
    best: tuple[Progress, AnyTrained] | None = None
    history, indexed = [], perf_counter()
    iterations, in_thread = learner.learn(problem, options), may_score_in_thread and options.workers > 1

    def score(solution: Solution) -> tuple[AnyTrained, Scores]:
        candidate = model_of(solution)
        return candidate, without_types(candidate.evaluate(held_out, threads=options.workers - in_thread), unscored)

    steps: Iterator[tuple[Iteration, tuple[AnyTrained, Scores] | None]]
    if held_out is not None and in_thread:
        steps = _scored_meanwhile(iterations, score)
    else:
        steps = ((each, None if held_out is None else score(each.solution())) for each in iterations)
    for number, (iteration, scored) in enumerate(steps, 1):
        stop_if_abandoned()
        progress = Progress(number, iteration.planned, iteration.loss, scored[1] if scored else None)
        if scored and (best is None or _merit(progress) >= _merit(best[0])):
            best = progress, scored[0]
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
        "seed": int(options.seed),
        "history": history,
        "seconds": {"indexing": indexed - started, "learning": perf_counter() - indexed},
    }


def _scored_meanwhile(
    iterations: Iterator[Iteration], score: Callable[[Solution], Result]
) -> Iterator[tuple[Iteration, Result]]:
    """Scoring an iteration takes as long as learning one, so the learner goes on to the next."""
    with ThreadPoolExecutor(1) as pool:
        iteration = next(iterations, None)
        while iteration is not None:
            scoring = pool.submit(score, iteration.solution())
            following = next(iterations, None)
            yield iteration, scoring.result()
            iteration = following


def _merit(progress: Progress) -> float:
    return progress.dev.headline if progress.dev else 0.0
