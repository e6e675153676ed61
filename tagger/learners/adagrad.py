"""AdaGrad, sentence by sentence: the default. Dropout and a margin regularise it, so it needs no tuning."""

from collections.abc import Iterator

import numpy as np

from tagger.engine.weights import transition_matrix
from tagger.kernels.adagrad import Schedule, State, Visit, adagrad_epoch
from tagger.kernels.posteriors import new_lattice, refresh_factors
from tagger.kernels.vectors import zeros
from tagger.learners.problem import Iteration, Problem, Settings, Solution, legal_part

K = dict(
    rate=0.2,
    damping=0.1,
    dropout=0.5,
    cd=0.2,
    settled=0.005,
    floor=1e-6,
    margin=3,
    miss=0,
    epochs=20,
    neg=0.02,
    avg=0,
    decay=0,
)


def learn(problem: Problem, settings: Settings) -> Iterator[Iteration]:
    events, count, width = problem.events, problem.label_count, problem.width
    l1, l2 = settings.l1 or 0.0, settings.l2 or 0.0
    first_context = problem.feature_count if problem.first_context is None else problem.first_context
    schedule = Schedule(K["rate"], K["damping"], K["dropout"], K["cd"], first_context, K["settled"], K["floor"], l1, l2)
    transitions = transition_matrix(problem.legal, problem.dtype)
    shares = 1 / np.bincount(events.features, minlength=problem.feature_count).clip(1) if l1 or l2 else np.empty(0)
    state = State(
        problem.new_table(),
        problem.new_table(),
        shares,
        transitions,
        zeros(count, width, problem.dtype),
        problem.margins(K["margin"], K["miss"]),
    )
    lattice = new_lattice(problem.longest, count, width, problem.dtype)
    refresh_factors(transitions, lattice.factors)
    most = np.diff(events.offsets[events.sequences]).max() + 1
    visit = Visit(
        np.zeros(problem.longest + 1, np.int64),
        np.zeros(most, np.uint32),
        np.zeros(most if len(events.values) else 0, np.float32),
    )
    random = np.random.default_rng(settings.seed)
    epochs = settings.iterations or K["epochs"]
    mean = problem.new_table()
    n = 0
    for epoch in range(epochs):
        order = random.permutation(len(events.sequences) - 1)
        seed = random.integers(1 << 63, dtype=np.uint64)
        sch = schedule._replace(rate=K["rate"] * (1 - K["decay"] * epoch / epochs))
        loss = adagrad_epoch(events, order, seed, sch, state, lattice, visit)
        if epoch >= epochs - K["avg"]:
            mean += state.weights
            n += 1
        yield Iteration(
            epochs,
            loss,
            lambda: Solution(mean / n if n else state.weights, legal_part(transitions, problem), None, K["neg"]),
        )
