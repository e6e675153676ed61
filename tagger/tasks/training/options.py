"""Checks a user's options, and finds the learner and the feature selection that they ask for."""

from collections.abc import Iterable
from typing import Any

from tagger.engine.learners.learner import Learner, all_learners
from tagger.engine.options import DECLARED, Options
from tagger.support.errors import TaggerError
from tagger.tasks.training.selection import Selection


def pop_options(keywords: dict[str, Any]) -> Options:
    """Take the options of training out of a call's keywords, and check them."""
    return check_options(Options(**{name: keywords.pop(name) for name in DECLARED if name in keywords}))


def check_options(options: Options) -> Options:
    """Refuse options that no learner could take, and give back any others."""
    selection_of(options)
    options.check_numbers()
    return options


def selection_of(options: Options) -> Selection | None:
    """The feature selection that `select` asks for, if any."""
    return None if options.select is None else Selection.of(options.select)


def choose_learner(options: Options, has_history: bool = False) -> Learner:
    """The first learner that fits the options. `has_history` says whether the features read earlier labels."""
    named = [each for each in all_learners() if options.algorithm in (None, each.algorithm)]
    if not named:
        choices = _listed(each.algorithm for each in all_learners())
        raise TaggerError(f"unknown algorithm {options.algorithm!r}. Choose from {choices}.")
    matching = [each for each in named if options.optimizer in (None, each.optimizer)]
    if not matching:
        choices = _listed(each.optimizer for each in named)
        remedy = f"Choose from {choices}." if choices else "It has none to choose."
        raise TaggerError(
            f"{options.optimizer!r} is not an optimizer for {options.algorithm or 'any algorithm'}. {remedy}"
        )
    learner = next((each for each in matching if each.learns_events or not has_history), None)
    if learner is None:
        raise TaggerError(
            f"{options.algorithm} cannot use outcome history: a chain scores all label sequences at once, and its "
            "transitions do that job. Leave out the generators that read earlier labels, "
            "or use --algorithm maxent or perceptron."
        )
    for option in ("iterations", "l1", "l2"):
        if getattr(options, option) is not None and option not in learner.options:
            raise TaggerError(f"{learner.optimizer or learner.algorithm} has no use for --{option}. Leave it out.")
    return learner


def _listed(names: Iterable[str | None]) -> str:
    return ", ".join(dict.fromkeys(filter(None, names)))
