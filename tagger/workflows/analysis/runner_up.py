"""The runner-up at each token of a sentence: other outcomes, by position, or none if no other label is legal."""

from collections.abc import Iterator, Sequence
from typing import TypeAlias

import numpy as np

from tagger.engine.weights import transition_matrix
from tagger.kernels.decode.viterbi import END, START
from tagger.support.arrays import Floats
from tagger.tasks.tokens.model import Model

RunnerUp: TypeAlias = dict[int, int]


def chain_runners_up(model: Model, scores: Floats, chosen: Sequence[int]) -> Iterator[RunnerUp]:
    """The best sequence that gives the token another label, as far as it departs from the chosen one."""
    labels = model.linear.label_set
    matrix = transition_matrix(labels.legal, np.float64, model.linear.weights.transitions)[:, : len(labels)]
    steps = matrix[:START]
    # The best score of all that precedes, and of all that follows, an outcome at a token.
    before, after = np.empty_like(scores), np.empty_like(scores)
    before[0], after[-1] = matrix[START], matrix[END]
    for t in range(1, len(scores)):
        before[t] = (steps.T + before[t - 1] + scores[t - 1]).max(axis=1)
        after[-1 - t] = (steps + after[-t] + scores[-t]).max(axis=1)

    def follow(runner_up: RunnerUp, token: int, way: int, moves: Floats, beyond: Floats) -> None:
        for t in range(token + way, len(chosen) if way > 0 else -1, way):
            best = int((moves[runner_up[t - way]] + scores[t] + beyond[t]).argmax())
            if best == chosen[t]:  # From here on, nothing beats the chosen sequence.
                break
            runner_up[t] = best

    for token, outcome in enumerate(chosen):
        totals = before[token] + scores[token] + after[token]
        runner_up = _best_other(model, totals, token, outcome)
        if runner_up:
            follow(runner_up, token, -1, steps.T, before)
            follow(runner_up, token, 1, steps, after)
        yield runner_up


def beam_runners_up(model: Model, scores: Floats, chosen: Sequence[int], words: Sequence[str]) -> Iterator[RunnerUp]:
    """The best other label that may follow those chosen before it."""
    decoder = model.linear.decoder
    for token, outcome in enumerate(chosen):
        mask = decoder.masks[decoder.mask_numbers[model.linear.quirks.tags_for(words[token])]]
        allowed = mask & decoder.legal[chosen[token - 1] if token else START]
        if token == len(chosen) - 1:
            allowed &= decoder.legal[END]
        yield _best_other(model, np.where(allowed, scores[token], -np.inf), token, outcome)


def _best_other(model: Model, totals: Floats, token: int, outcome: int) -> RunnerUp:
    public = model.linear.label_set.public
    others = np.where(public == public[outcome], -np.inf, totals)
    return {token: int(others.argmax())} if others.max() > -np.inf else {}
