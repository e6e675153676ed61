"""Trains CRFsuite's model: by L-BFGS on our kernels, or by CRFsuite itself."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import islice, pairwise
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter
from typing import Any

import numpy as np

from tagger.engine.learners.crfsuite_file import WEIGHT, Contents, read_model
from tagger.engine.learners.likelihood import Likelihood
from tagger.engine.learners.owlqn import Stopping, minimise
from tagger.engine.learners.problem import Problem
from tagger.kernels.learn.events import Events
from tagger.sklearn.interface import by_sequence
from tagger.sklearn.predictor import RowDecoder
from tagger.sklearn.progress import held_out_scores, summary
from tagger.sklearn.samples import Samples
from tagger.support.arrays import Array, Flags, Floats, offsets_of
from tagger.support.errors import TaggerError
from tagger.support.threads import default_threads

_MOST_CELLS = 1 << 28  # Of the dense table of attributes by labels that our kernels train in.


@dataclass
class TrainingLog:
    """The figures of python-crfsuite's `TrainLogParser`, under its names."""

    featgen_num_features: int
    featgen_seconds: float
    training_seconds: float = 0.0
    iterations: list[dict[str, Any]] = field(default_factory=list)

    @property
    def last_iteration(self) -> dict[str, Any]:
        return self.iterations[-1]


def fit(samples: Samples, dev: Samples | None, options: Mapping[str, Any]) -> tuple[Contents, Any]:
    """The model and its training log. `options` are the estimator's parameters that are not None."""
    is_ours = options["algorithm"] == "lbfgs" and "trainer_cls" not in options
    fits = len(samples.attributes) * len(samples.labels) <= _MOST_CELLS
    return (_by_lbfgs if is_ours and fits else _by_crfsuite)(samples, dev, options)


def _by_lbfgs(samples: Samples, dev: Samples | None, options: Mapping[str, Any]) -> tuple[Contents, TrainingLog]:
    started = perf_counter()
    problem, is_state, is_pair = _problem(samples, options)
    sources, labels = np.nonzero(is_state)
    likelihood = Likelihood(problem, sources * problem.width + labels, default_threads())

    def loss(point: Floats) -> tuple[float, Floats]:
        value, gradient = likelihood(point)
        gradient[len(sources) :] *= is_pair.ravel()  # The other transitions stay legal, at a weight of 0.
        return value, gradient

    def model_at(point: Floats) -> Contents:
        states = _weights(False, sources, labels, point[: len(sources)])
        pairs = _weights(True, *np.divmod(np.arange(is_pair.size), len(is_pair)), point[len(sources) :])
        return Contents(samples.labels, (dev or samples).attributes, states, pairs)

    stopping = Stopping(epsilon=1e-5)._replace(**{name: options[name] for name in Stopping._fields if name in options})
    penalties = float(options.get("c1", 0)), float(options.get("c2", 1))
    steps = minimise(loss, likelihood.size, problem.dtype, *penalties, options.get("num_memories", 6), stopping)
    last = perf_counter()
    log = TrainingLog(len(sources) + int(is_pair.sum()), last - started)
    for number, (point, objective) in enumerate(islice(steps, options.get("max_iterations") or None), 1):
        figures: dict[str, Any] = {"num": number, "loss": objective, "time": perf_counter() - last, "scores": {}}
        figures["active_features"] = int(np.count_nonzero(point != 0))
        figures["feature_norm"] = float(np.sqrt(np.square(point).sum()))
        if dev:
            figures |= held_out_scores(dev, RowDecoder(model_at(point)).decode(dev.rows))
        log.iterations.append(figures)
        if options.get("verbose"):
            print(summary(figures))
        last = perf_counter()
    log.training_seconds = last - started - log.featgen_seconds
    return _without_idle_attributes(model_at(point)), log


def _problem(samples: Samples, options: Mapping[str, Any]) -> tuple[Problem, Flags, Flags]:
    """Build the training problem, with flags for the state features and the transitions that get a weight."""
    rows, gold, count = samples.rows, samples.gold, len(samples.labels)
    attributes, values = rows.entries["attribute"].astype(np.uint32), rows.entries["value"].copy()
    cells = attributes * np.int64(count) + gold.repeat(np.diff(rows.offsets))
    is_inner = np.ones(len(gold), bool)
    is_inner[rows.sequences[:-1]] = False
    pairs = (np.roll(gold, 1) * count + gold)[is_inner]
    least = options.get("min_freq", 0)
    is_state = _chosen(cells, values, len(samples.attributes) * count, least, options.get("all_possible_states"))
    is_pair = _chosen(pairs, np.ones(len(pairs)), count * count, least, options.get("all_possible_transitions"))

    is_kept = values != 0  # A value of 0 earns its pair a weight, but adds nothing to a score.
    values = values[is_kept]
    is_binary = bool((values == 1).all())  # Other values may be of any scale, which float32 cannot optimise.
    offsets = offsets_of(is_kept)[rows.offsets]
    events = Events(
        offsets, attributes[is_kept], np.empty(0, np.float32) if is_binary else values, gold, rows.sequences
    )
    legal, dtype = np.ones((count + 2, count), bool), np.float32 if is_binary else np.float64
    problem = Problem(events, len(samples.attributes), legal, dtype=dtype)
    return problem, is_state.reshape(-1, count), is_pair.reshape(count, count)


def _chosen(seen: Array, values: Floats, size: int, min_freq: float, all_possible: bool | None) -> Flags:
    """Flag the features that get a weight.

    As in CRFsuite, `min_freq` overrules `all_possible`. Unlike there, negative values count by their size.
    """
    if min_freq > 0:
        return np.bincount(seen, np.abs(values), size) >= min_freq
    chosen = np.full(size, bool(all_possible))
    chosen[seen] = True
    return chosen


def _weights(is_transition: bool, sources: Array, labels: Array, values: Floats) -> Array:
    kept = np.flatnonzero(values)
    weights = np.empty(len(kept), WEIGHT)
    weights["is_transition"] = is_transition
    weights["source"], weights["label"], weights["value"] = sources[kept], labels[kept], values[kept]
    return weights


def _without_idle_attributes(model: Contents) -> Contents:
    used, model.states["source"] = np.unique(model.states["source"], return_inverse=True)
    return model._replace(attributes=[model.attributes[number] for number in used.tolist()])


def _by_crfsuite(samples: Samples, dev: Samples | None, options: Mapping[str, Any]) -> tuple[Contents, Any]:
    """Train with CRFsuite itself. It sees attributes as numbers, which spares it text that it cannot hold."""
    from sklearn_crfsuite import CRF

    with TemporaryDirectory() as folder:
        path = Path(folder, "model.crfsuite")
        # At its default of 0, CRFsuite drops each pair of attribute and label whose values sum below zero.
        crf = CRF(**{**options, "min_freq": options.get("min_freq") or -1e300, "model_filename": str(path)})
        try:
            crf.fit(*_as_lists(samples), *(_as_lists(dev) if dev else ()))
        except ValueError as error:
            raise TaggerError(f"CRFsuite refuses the parameters: {error}") from error
        model = read_model(path.read_bytes(), "the model that CRFsuite trained")
    names = (dev or samples).attributes
    return model._replace(attributes=[names[int(numeral)] for numeral in model.attributes]), crf.training_log_


def _as_lists(samples: Samples) -> tuple[list[list[dict[str, float]]], list[list[str]]]:
    rows = samples.rows
    numerals = np.array(list(map(str, range(len(samples.attributes)))), object)[rows.entries["attribute"]].tolist()
    values, items = rows.entries["value"].tolist(), []
    for start, end in pairwise(rows.offsets.tolist()):
        item = dict(zip(numerals[start:end], values[start:end], strict=True))
        if len(item) < end - start:  # An attribute that is given twice counts twice.
            item = dict.fromkeys(item, 0.0)
            for numeral, value in zip(numerals[start:end], values[start:end], strict=True):
                item[numeral] += value
        items.append(item)
    labels = np.array(samples.labels, object)[samples.gold].tolist()
    return by_sequence(items, rows.sequences), by_sequence(labels, rows.sequences)
