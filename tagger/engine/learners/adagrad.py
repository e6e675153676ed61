"""AdaGrad, sentence by sentence: the default. Dropout and a margin regularise it, so it needs no tuning."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from tagger.engine.learners.learner import Learner, as_crf_and_maxent
from tagger.engine.learners.problem import Base, Iteration, Problem, Solution, legal_part
from tagger.engine.options import Options
from tagger.engine.weights import transition_matrix
from tagger.kernels.decode.posteriors import new_lattice, refresh_factors
from tagger.kernels.decode.viterbi import START
from tagger.kernels.learn.adagrad import Schedule, State, adagrad_epoch
from tagger.kernels.learn.dropout import Dropout, KeptFeatures
from tagger.kernels.learn.folding import Runs
from tagger.kernels.learn.tied_weights import TIE, TYPE_SCALE, untie
from tagger.kernels.simd import zeros
from tagger.support.arrays import Array, Floats
from tagger.support.memory import release_freed
from tagger.support.threads import map_in_threads


@dataclass(frozen=True)
class Hyperparameters:
    """The constants of this learner, chosen once, on the development splits of nine corpora."""

    rate: float = 0.22  # The first step size. It falls evenly to nothing, which does what averaging the weights would.
    crowd: int = 50  # Beyond this many features a token, the rate is lower, since a step moves a score by them all.
    damping: float = 0.1  # Added to each sum of squared gradients, so that the first steps differ in size.
    margin: float = 3.0  # By how much the gold label's score must beat every other.
    miss: float = 1.7  # The further margin against O, where the corpus gives no estimate of it.
    least_miss: float = 1.2  # The estimate of that margin if no span token is likely to be missed.
    miss_per_elusive: float = 30.0  # Its growth with the fraction of span tokens likely to be missed.
    most_miss: float = 14.0  # Its upper limit.
    uncased_miss: float = 1.0  # Added to it for the weights that read lower-case text.
    feature_dropout: float = 0.4  # The chance that any one feature is hidden.
    context_dropout: float = 0.3  # The chance that a sentence is shown without its document.
    word_dropout: float = 0.4  # The chance that the rarest of words is shown as if it were new.
    familiar: int = 30  # A word seen this often is shown as new half as often as the rarest.
    settled: float = 0.02  # A token whose gold label lacks less probability than this is not learned from.
    floor: float = 1e-5  # The forward pass drops states less likely than this times the likeliest.
    floor_labels: int = 24  # Beyond this many labels, the floor rises with the square of their number.
    highest_floor: float = 0.05  # The upper limit of the floor.
    negligible: float = 0.07  # Weights no larger than this are left out of the model.
    negligible_uncased: float = 0.3  # The same for the weights that read lower-case text.
    inertia: float = 1.0  # On top of an earlier model, a feature's sum of squares starts at this times (count - 1)^2.
    transition_inertia: float = 1e4  # Where that sum starts for transitions between labels that the model knew.
    immovable: float = 1e30  # A sum of squares so large that its weight never moves.
    longest_sequence: int = 300  # A sequence of more tokens than this is learned in pieces.
    piece: int = 25  # About how many tokens such a piece has.
    epochs: int = 12  # Passes over an ample corpus.
    ample_tokens: int = 200_000  # Below this size, the passes grow as one over the square root of the tokens.
    most_epochs: int = 40  # The upper limit of the passes.
    silver_passes: float = 4.0  # Over machine-labelled sentences, in all the epochs together.
    gold_ending: float = 0.15  # The share of the epochs, at the end, that have none of those.


TUNED = Hyperparameters()


def learn(problem: Problem, options: Options) -> Iterator[Iteration]:
    """Uncased weights are learned alongside, each epoch under the transitions that the others had at its start."""
    transitions, epochs = _learning(problem, options, bool(problem.trail))
    for earlier in problem.trail:
        transitions[:] = earlier
        yield next(epochs)
    if problem.trail:
        return
    if problem.uncased is None:
        yield from epochs
        return
    followers, uncased_epochs = _learning(problem.uncased, options, True)
    while True:
        followers[:] = transitions
        own, uncased = map_in_threads(lambda each: next(each, None), [epochs, uncased_epochs], options.workers)
        if own is None or uncased is None:
            return
        yield own._replace(solution=partial(_both, own, uncased))


def _both(own: Iteration, uncased: Iteration) -> Solution:
    return own.solution()._replace(uncased=uncased.solution())


def _learning(problem: Problem, options: Options, follows: bool) -> tuple[Floats, Iterator[Iteration]]:
    """The transitions that the epochs will use, and those epochs. One that `follows` leaves them as they are set."""
    problem = _in_short_sequences(problem)
    ties, count = _ties(problem), problem.label_count
    problem = problem.widened(int(ties["closes"].max(initial=0)) + 1)
    events, l1, l2 = problem.events, float(options.l1 or 0), float(options.l2 or 0)
    transitions = transition_matrix(problem.legal, problem.dtype, problem.first_transitions, problem.width)
    fractions = 1 / problem.counts.clip(1) if l1 or l2 else np.empty(0)
    miss = _miss(problem) + follows * TUNED.uncased_miss
    transition_squares, costs = zeros(count, problem.width, problem.dtype), problem.margins(TUNED.margin, miss)
    state = State(problem.new_table(), problem.new_table(), fractions, transitions, transition_squares, costs, ties)
    lattice = new_lattice(problem.longest, count, problem.width, problem.dtype)
    dropout, kept, (supervision,) = _dropout(problem), _new_kept_features(problem), problem.supervisions([lattice])
    if problem.base:
        _steady(state, problem, problem.base)
    if follows:
        transition_squares[:] = TUNED.immovable

    spare = problem.new_table()  # It costs no memory unless an earlier epoch's solution is asked for.

    negligible, trail = TUNED.negligible_uncased if follows else TUNED.negligible, list[Floats]()
    runs = problem.runs or Runs(0, np.empty(0, np.uint32))

    def solution(is_last: bool) -> Solution:
        weights = state.weights if is_last else spare
        weights[:] = state.weights
        untie(ties, weights, count)
        return Solution(weights, legal_part(transitions, problem), negligible=negligible, trail=tuple(trail))

    # A tied score moves by all four of its weights.
    rate = TUNED.rate / (3 + float(TYPE_SCALE) if len(ties) else 1)
    rate /= max(
        1, int(problem.counts.sum() if problem.runs else len(events.features)) / len(events.labels) / TUNED.crowd
    )
    # A step costs labels times states kept.
    floor = min(TUNED.floor * max(1, count / TUNED.floor_labels) ** 2, TUNED.highest_floor)
    random, epochs = np.random.default_rng(options.seed), options.iterations or _epochs(len(events.labels))
    orders = _orders(problem, epochs, random)

    def run(epoch: int) -> Iteration:
        if problem.runs:
            trail.append(transitions.copy())
        if follows or not epoch:
            refresh_factors(transitions, lattice.factors)
        order, seed = next(orders), random.integers(1 << 63, dtype=np.uint64)
        schedule = Schedule(rate * (1 - epoch / epochs), TUNED.damping, TUNED.settled, floor, l1, l2)
        loss = adagrad_epoch(events, runs, order, seed, schedule, dropout, state, lattice, kept, supervision)
        return Iteration(epochs, loss, partial(solution, epoch == epochs - 1))

    if problem.runs:
        release_freed()  # The tables are about to be filled.
    return transitions, map(run, range(epochs))


def _orders(problem: Problem, epochs: int, random: np.random.Generator) -> Iterator[Array]:
    """The sequences of each epoch: all the gold ones, among the next share of the silver. The last have gold alone."""
    sequences = problem.events.sequences
    gold = int(np.searchsorted(sequences, sequences[-1] - problem.silver_tokens))
    silver, mixed = np.arange(gold, len(sequences) - 1), epochs - round(TUNED.gold_ending * epochs)
    share, waiting = min(len(silver), math.ceil(len(silver) * TUNED.silver_passes / mixed)), silver[:0]
    for epoch in range(epochs):
        if len(waiting) < share:
            waiting = np.append(waiting, random.permutation(silver))
        taken, waiting = np.split(waiting, [share * (epoch < mixed)])
        yield random.permutation(np.append(np.arange(gold), taken))


def _steady(state: State, problem: Problem, base: Base) -> None:
    """A frequent feature takes smaller steps on the labels that the earlier model knew, as if it had gone on
    learning from the earlier data. The new data then teaches rare words and new labels, and unsettles little else."""
    is_new = np.zeros(problem.width, bool)
    is_new[: problem.label_count] = ~base.scores.any(axis=0)
    is_new[state.ties["type"]] = is_new[state.ties["label"]]
    state.squares[:, ~is_new] = TUNED.inertia * (problem.counts[:, None] - 1.0) ** 2
    state.transition_squares[np.ix_(~is_new[: problem.label_count], ~is_new)] = TUNED.transition_inertia
    fixed, ties = np.flatnonzero(base.is_fixed), state.ties[base.is_fixed[state.ties["label"]]]
    state.squares[:, np.unique(np.concatenate([fixed, ties["type"], ties["opens"], ties["closes"]]))] = TUNED.immovable
    state.transition_squares[np.ix_(fixed, fixed)] = TUNED.immovable


def _in_short_sequences(problem: Problem) -> Problem:
    """Weights move once per sequence, so a very long one is learned in pieces, which are cut between spans."""
    sequences, labels = problem.events.sequences, problem.events.labels
    lengths = np.diff(sequences)
    if lengths.max() <= TUNED.longest_sequence:
        return problem
    may_open = ~(problem.allowed & ~problem.legal[START]).any(axis=1)
    cuts = np.flatnonzero(np.repeat(lengths > TUNED.longest_sequence, lengths) & may_open[labels])
    cuts = cuts[np.unique(cuts // TUNED.piece, return_index=True)[1]]
    return replace(problem, events=problem.events._replace(sequences=np.union1d(sequences, cuts)))


def _epochs(tokens: int) -> int:
    """Choose the number of passes: more for a small corpus, which also costs less to go through."""
    return min(max(TUNED.epochs, round(TUNED.epochs * math.sqrt(TUNED.ample_tokens / tokens))), TUNED.most_epochs)


def _miss(problem: Problem) -> float:
    """The further margin against O. It grows with the fraction of span tokens that will be missed in other text.

    Words seen once stand for new ones, as Good and Turing had it. A new word is missed about as often as those that
    begin like it lie outside spans: seldom a capitalised word in news, and often one in a chat.
    """
    if problem.word_counts is None or problem.initials is None or not problem.parts or problem.base:
        return TUNED.miss
    is_outside = np.array([role == "O" for role, _ in problem.parts])
    inside, outside = (
        ~(problem.allowed & side).any(axis=1)[problem.events.labels] for side in (is_outside, ~is_outside)
    )
    is_new, kinds = problem.word_counts == 1, problem.initials.max() + 1
    new_inside, new_outside = (
        np.bincount(problem.initials[is_new & side], minlength=kinds) for side in (inside, outside)
    )
    elusive = np.sum(new_inside * new_outside / (new_inside + new_outside).clip(1)) / max(1, inside.sum())
    return min(TUNED.least_miss + TUNED.miss_per_elusive * float(elusive), TUNED.most_miss)


def _ties(problem: Problem) -> Array:
    """Span labels share a column with their type, one by whether they open a span, and one by whether they close it."""
    spans = [(label, role, kind) for label, (role, kind) in enumerate(problem.parts) if role != "O"]
    kinds = {kind: problem.label_count + i for i, kind in enumerate(dict.fromkeys(kind for _, _, kind in spans))}
    first = problem.label_count + len(kinds)
    rows = [(label, kinds[kind], first + (role in "BS"), first + 2 + (role in "ES")) for label, role, kind in spans]
    return np.array(rows, TIE)


def _dropout(problem: Problem) -> Dropout:
    first_context = problem.feature_count - problem.context_features
    seen = np.zeros(len(problem.events.labels), np.uint16) if problem.word_counts is None else problem.word_counts
    more_frequent = first_context - np.cumsum(
        np.bincount(problem.counts[:first_context].clip(max=0xFFFF), minlength=1 << 16)
    )
    chances = (TUNED.word_dropout * TUNED.familiar / (TUNED.familiar + seen.astype(np.float32))) * (seen > 0)
    return Dropout(
        TUNED.feature_dropout, TUNED.context_dropout, first_context, chances, more_frequent.astype(np.uint32)[seen]
    )


def _new_kept_features(problem: Problem) -> KeptFeatures:
    events = problem.events
    most = np.diff(events.offsets[events.sequences]).max() + 1
    if problem.runs:
        rows, runs = events.features, problem.runs
        most += problem.longest * sum(
            int(runs.features[rows[events.offsets[:-1] + fold]].max()) for fold in range(runs.folds)
        )
    values = np.zeros(most if len(events.values) else 0, np.float32)
    return KeptFeatures(np.zeros(problem.longest + 1, np.int64), np.zeros(most, np.uint32), values)


LEARNERS = as_crf_and_maxent(
    Learner(
        "crf",
        "adagrad",
        learn,
        grid={"iterations": (None, 8, 50), "l2": (0.0, 0.1)},
        takes_supervision=True,
        learns_uncased=True,
        learns_folded=True,
        temperatures=(2.35, 1.7),
        document_grid={"weighting": (None, "tf-idf"), "iterations": (None, 8)},
        suited_values="about 1",
        rank=1,
    ),
    maxent_temperatures=(2.05, 1.7),
)
