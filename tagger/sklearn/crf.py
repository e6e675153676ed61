"""The estimator that stands in for sklearn-crfsuite's."""

import os
from collections.abc import Iterable
from contextlib import nullcontext
from dataclasses import dataclass
from numbers import Real
from pathlib import Path
from typing import Any, Self

from sklearn.base import BaseEstimator

from tagger.engine.learners.crfsuite_file import read_model
from tagger.sklearn.fitting import fit
from tagger.sklearn.interface import NotFitted, StringLists, array_of_lists, check_dev
from tagger.sklearn.metrics import flat_accuracy_score
from tagger.sklearn.predictor import Predictor
from tagger.sklearn.samples import Samples
from tagger.support.arrays import Array
from tagger.support.errors import TaggerError
from tagger.support.files import atomic_write

_GENERAL = "algorithm min_freq all_possible_states all_possible_transitions max_iterations verbose trainer_cls"
_PARAMETERS = {
    "lbfgs": "c1 c2 num_memories epsilon period delta linesearch max_linesearch",
    "l2sgd": "c2 period delta calibration_eta calibration_rate calibration_samples calibration_candidates "
    "calibration_max_trials",
    "ap": "epsilon",
    "pa": "pa_type c error_sensitive averaging epsilon",
    "arow": "variance gamma epsilon",
}
_LONG_NAMES = {"averaged-perceptron": "ap", "passive-aggressive": "pa"}
_LINE_SEARCHES = ("MoreThuente", "Backtracking", "StrongBacktracking")
_LEAST = {"c1": 0, "c2": 0, "epsilon": 0, "delta": 0, "min_freq": -float("inf")}
_LEAST_WHOLE = {"max_iterations": 0, "period": 0, "num_memories": 1, "max_linesearch": 1}


@dataclass(eq=False, repr=False)
class CRF(BaseEstimator):  # type: ignore[misc]
    """A linear-chain CRF over feature dicts, with the parameters, methods and attributes of sklearn-crfsuite's.

    Unless another default is given, a parameter is None by default, which stands for CRFsuite's default.

    Args:
        algorithm: "lbfgs" (used for None), "l2sgd", "ap", "pa" or "arow".
        min_freq: Features that occur less are dropped.
        all_possible_states: Whether pairs of an attribute and a label that the data lacks get a weight.
        all_possible_transitions: Whether pairs of labels that the data lacks get a weight.
        c1: The L1 penalty, for lbfgs.
        c2: The L2 penalty, for lbfgs and l2sgd.
        max_iterations: The most iterations to train for.
        num_memories: How many earlier steps lbfgs remembers.
        epsilon: The tolerance of the test for convergence.
        period: Over how many iterations the improvement is measured.
        delta: Training stops if the loss improves by a smaller share over `period`.
        linesearch: "MoreThuente", "Backtracking" or "StrongBacktracking", for lbfgs.
        max_linesearch: The most trials of one line search.
        calibration_eta: The learning rate from which l2sgd's calibration starts.
        calibration_rate: The factor by which it changes that rate.
        calibration_samples: How many sequences it uses.
        calibration_candidates: How many rates it compares.
        calibration_max_trials: The most rates that it tries.
        pa_type: The variant of pa: 0 without slack, 1 for PA-I, 2 for PA-II.
        c: The aggressiveness of pa.
        error_sensitive: Whether pa's cost counts the wrong labels.
        averaging: Whether pa averages its weights.
        variance: The initial variance of arow's weights.
        gamma: arow's trade-off between the loss and changes of weights.
        verbose: Whether to print progress. By default False.
        model_filename: A file that `fit` writes, and that is read to predict without `fit`. By default none.
        keep_tempfiles: Accepted for compatibility, and unused. By default False.
        trainer_cls: A class to train with in place of python-crfsuite's trainer. By default none.

    Example:
        >>> X, y = [[{"word": "Ada"}, {"word": "left"}]], [["B-PER", "O"]]
        >>> CRF().fit(X, y).predict_single(X[0])
        ['B-PER', 'O']
    """

    algorithm: str | None = None
    min_freq: float | None = None
    all_possible_states: bool | None = None
    all_possible_transitions: bool | None = None
    c1: float | None = None
    c2: float | None = None
    max_iterations: int | None = None
    num_memories: int | None = None
    epsilon: float | None = None
    period: int | None = None
    delta: float | None = None
    linesearch: str | None = None
    max_linesearch: int | None = None
    calibration_eta: float | None = None
    calibration_rate: float | None = None
    calibration_samples: int | None = None
    calibration_candidates: int | None = None
    calibration_max_trials: int | None = None
    pa_type: int | None = None
    c: float | None = None
    error_sensitive: bool | None = None
    averaging: bool | None = None
    variance: float | None = None
    gamma: float | None = None
    verbose: bool = False
    model_filename: str | os.PathLike[str] | None = None
    keep_tempfiles: bool = False
    trainer_cls: type | None = None

    training_log_ = None  # type: Any
    _fitted = None  # type: Predictor | None
    _opened = None  # type: tuple[object, Predictor] | None

    def fit(
        self, X: Iterable[Any], y: StringLists, X_dev: Iterable[Any] | None = None, y_dev: StringLists | None = None
    ) -> Self:
        """Train the model, and return the estimator.

        Args:
            X: For each sequence, a dict or list of features for each token.
            y: A list of labels for each sequence.
            X_dev: Held-out sequences, whose scores go to `training_log_`. By default none.
            y_dev: Their labels. By default none.
        """
        options = self._options()
        check_dev(X_dev, y_dev)
        with atomic_write(self.model_filename, "wb") if self.model_filename else nullcontext() as file:
            samples = Samples.of(X, y)
            dev = None if X_dev is None or y_dev is None else Samples.of(X_dev, y_dev, samples)
            model, log = fit(samples, dev, options)
            predictor = Predictor(model)
            if file:
                file.write(predictor.file)
        self._fitted, self._opened, self.training_log_ = predictor, None, log
        return self

    def predict(self, X: Iterable[Any]) -> Array:
        """Label the sequences of `X`. Returns an array with a list of labels for each."""
        return array_of_lists(self._predictor().labels(X))

    def predict_single(self, xseq: Any) -> list[str]:
        """Label one sequence, given as each token's features. Returns a list of labels."""
        return self._predictor().labels_of_one(xseq)

    def predict_marginals(self, X: Iterable[Any]) -> Array:
        """Each label's probability at each token of `X`, as an array with a list of dicts for each sequence."""
        return array_of_lists(self._predictor().marginals(X))

    def predict_marginals_single(self, xseq: Any) -> list[dict[str, float]]:
        """Each label's probability at each token of one sequence, as a list of dicts."""
        return self._predictor().marginals([xseq])[0]

    def score(self, X: Iterable[Any], y: StringLists) -> float:
        """The share of the tokens of `X` that get their label in `y`."""
        return float(flat_accuracy_score(y, self.predict(X)))

    @property
    def classes_(self) -> list[str]:
        """The labels that the model knows."""
        return list(self._predictor().model.labels)

    @property
    def attributes_(self) -> list[str]:
        """The names of the attributes that have a weight."""
        return list(self._predictor().model.attributes)

    @property
    def num_attributes_(self) -> int:
        """The number of attributes that have a weight."""
        return len(self._predictor().model.attributes)

    @property
    def state_features_(self) -> dict[tuple[str, str], float]:
        """Weights by attribute and label."""
        return self._predictor().state_features

    @property
    def transition_features_(self) -> dict[tuple[str, str], float]:
        """Weights by label and next label."""
        return self._predictor().transition_features

    @property
    def size_(self) -> int:
        """The size of the model as a file, in bytes."""
        return len(self._predictor().file)

    @property
    def tagger_(self) -> Any:
        """A `pycrfsuite.Tagger` with this model."""
        return self._predictor().tagger

    def __sklearn_is_fitted__(self) -> bool:
        return bool(self._fitted or self._opened or (self.model_filename and Path(self.model_filename).exists()))

    def _predictor(self) -> Predictor:
        if self._fitted:
            return self._fitted
        if not (name := self.model_filename):
            raise NotFitted("this CRF has no model yet. Call `fit`, or give a model_filename.")
        if not self._opened or self._opened[0] != name:
            try:
                file = Path(name).read_bytes()
            except OSError as error:
                raise NotFitted(
                    f"{name}: cannot read: {error.strerror}. Check model_filename, or call `fit`."
                ) from None
            self._opened = name, Predictor(read_model(file, str(name)))
        return self._opened[1]

    def _options(self) -> dict[str, Any]:
        options = {name: value for name, value in self.get_params(deep=False).items() if value is not None}
        options.pop("model_filename", None)
        options.pop("keep_tempfiles", None)
        given = str(self.algorithm or "lbfgs").lower()
        algorithm = options["algorithm"] = _LONG_NAMES.get(given, given)
        if algorithm not in _PARAMETERS:
            raise TaggerError(f"unknown algorithm {self.algorithm!r}. Choose from {', '.join(_PARAMETERS)}.")
        if unused := sorted(options.keys() - {*_GENERAL.split(), *_PARAMETERS[algorithm].split()}):
            raise TaggerError(f"{algorithm} has no parameter {unused[0]}. Leave it out, or choose another algorithm.")
        if self.linesearch not in (None, *_LINE_SEARCHES):
            raise TaggerError(f"unknown linesearch {self.linesearch!r}. Choose from {', '.join(_LINE_SEARCHES)}.")
        for name, least in (_LEAST | _LEAST_WHOLE).items():
            if name in options:
                options[name] = _number(name, options[name], least)
        return options


def _number(name: str, value: Any, least: float) -> float:
    """Check a numeric parameter's range. As in CRFsuite, a count may be given as 100.0."""
    is_whole = name in _LEAST_WHOLE
    if not isinstance(value, Real) or not least <= float(value) < 2**31 or (is_whole and float(value) % 1):
        raise TaggerError(f"{name} must be a {'whole ' * is_whole}number from {least} to {2**31 - 1}, not {value!r}")
    return int(float(value)) if is_whole else float(value)
