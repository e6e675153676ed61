"""The same features trained by sklearn-crfsuite; its weights are then served by our decoder."""

from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from tagger.engine.learners.crfsuite_file import Contents, read_model
from tagger.engine.learners.lbfgs import PENALTY_GRID, with_defaults
from tagger.engine.learners.learner import Learner
from tagger.engine.learners.problem import Iteration, Problem, Solution
from tagger.engine.options import Options
from tagger.kernels.simd import zeros


def learn(problem: Problem, options: Options) -> Iterator[Iteration]:
    """CRFsuite sees features and labels as their numbers, which spares it text that it cannot hold."""
    from sklearn_crfsuite import CRF

    events = problem.events
    iterations, l1, l2 = with_defaults(options)
    numerals = np.array(list(map(str, range(max(problem.feature_count, problem.label_count)))), object)
    bounds = list(pairwise(events.sequences.tolist()))
    rows = (
        [numerals[events.features[first:end]].tolist() for first, end in pairwise(events.offsets[start : stop + 1])]
        for start, stop in bounds
    )
    labels = (numerals[events.labels[start:stop]].tolist() for start, stop in bounds)
    with TemporaryDirectory() as folder:
        path = Path(folder, "model.crfsuite")
        crf = CRF(c1=l1, c2=l2, max_iterations=iterations, all_possible_transitions=True, model_filename=str(path))
        crf.fit(rows, labels)
        solution = _solution(read_model(path.read_bytes()), problem)
    losses = [iteration["loss"] for iteration in crf.training_log_.iterations]
    yield Iteration(1, losses[-1] if losses else None, lambda: solution)


def _solution(model: Contents, problem: Problem) -> Solution:
    labels, features = (np.array(list(map(int, numerals)), int) for numerals in (model.labels, model.attributes))
    states, pairs = model.states, model.transitions
    weights, transitions = zeros(problem.feature_count, problem.width, np.float64), np.zeros([problem.label_count] * 2)
    weights[features[states["source"]], labels[states["label"]]] = states["value"]
    transitions[labels[pairs["source"]], labels[pairs["label"]]] = pairs["value"]
    return Solution(weights, transitions)


LEARNERS = [Learner("crfsuite", "lbfgs", learn, PENALTY_GRID, learns_chains=True, learns_events=False, rank=50)]
