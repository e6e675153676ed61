"""The same features trained by sklearn-crfsuite; its weights are then served by our decoder."""

import struct
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from sklearn_crfsuite import CRF

from tagger.kernels.vectors import zeros
from tagger.learners.lbfgs import with_defaults
from tagger.learners.problem import Iteration, Problem, Settings, Solution

_WEIGHT = np.dtype([("is_transition", "<u4"), ("source", "<u4"), ("label", "<u4"), ("value", "<f8")])


def learn(problem: Problem, settings: Settings) -> Iterator[Iteration]:
    """CRFsuite sees features and labels as their numbers, which spares it text that it cannot hold."""
    events = problem.events
    iterations, l1, l2 = with_defaults(settings)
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
        solution = _read_model(path.read_bytes(), problem)
    losses = [iteration["loss"] for iteration in crf.training_log_.iterations]
    yield Iteration(1, losses[-1] if losses else None, lambda: solution)


def _read_model(file: bytes, problem: Problem) -> Solution:
    """From the file's own records: the package's `state_features_` are rounded."""
    weights_at, labels_at, features_at = struct.unpack_from("<3I", file, 28)
    records = np.frombuffer(file, _WEIGHT, struct.unpack_from("<I", file, weights_at + 8)[0], weights_at + 12)
    labels, features = (np.array(list(map(int, _strings(file, at))), int) for at in (labels_at, features_at))
    states, pairs = records[records["is_transition"] == 0], records[records["is_transition"] == 1]
    weights, transitions = zeros(problem.feature_count, problem.width, np.float64), np.zeros([problem.label_count] * 2)
    weights[features[states["source"]], labels[states["label"]]] = states["value"]
    transitions[labels[pairs["source"]], labels[pairs["label"]]] = pairs["value"]
    return Solution(weights, transitions)


def _strings(file: bytes, table: int) -> Iterator[bytes]:
    """A CQDB string table, in order of id."""
    count, index = struct.unpack_from("<2I", file, table + 16)
    for record in struct.unpack_from(f"<{count}I", file, table + index):
        size = struct.unpack_from("<I", file, table + record + 4)[0]
        yield file[table + record + 8 : table + record + 7 + size]
