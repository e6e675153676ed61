"""OpenNLP's training parameters, and the properties file that sets them."""

from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from os import PathLike
from pathlib import Path
from typing import Any

from tagger.kernels.features.program import BLOCK
from tagger.opennlp.properties import read_properties
from tagger.support.errors import TaggerError, log
from tagger.support.threads import MOST_THREADS

ALGORITHMS = MAXENT, MAXENT_QN, PERCEPTRON, NAIVEBAYES = "MAXENT", "MAXENT_QN", "PERCEPTRON", "NAIVEBAYES"
_CHOICES = {"algorithm": ALGORITHMS, "data_indexer": ("TwoPass", "OnePass"), "trainer_type": ("Event",)}
_LIMITS = {
    "iterations": (1, 10**6),
    "beam_size": (1, BLOCK),
    "threads": (1, MOST_THREADS),
    "num_of_updates": (1, 1000),
    "max_fct_eval": (1, 2**31),
    "step_size_decrease": (0, 1),
    "smoothing_observation": (1e-9, 2**31),
    "gaussian_smoothing_sigma": (1e-9, 2**31),
}


@dataclass(frozen=True)
class Params:
    """Each field is a key of the file, without its capitals and with underscores: `L1Cost` is `l1_cost`."""

    algorithm: str = MAXENT
    iterations: int = 100
    cutoff: int = 5
    beam_size: int | None = None  # None leaves it to the tool.
    threads: int | None = None
    # GIS
    ll_threshold: float = 1e-4
    smoothing: bool = False
    smoothing_observation: float = 0.1
    gaussian_smoothing: bool = False
    gaussian_smoothing_sigma: float = 2.0
    # Quasi-Newton
    l1_cost: float = 0.1
    l2_cost: float = 0.1
    num_of_updates: int = 15
    max_fct_eval: int = 30_000
    # Perceptron
    use_average: bool = True
    step_size_decrease: float = 0.0
    tolerance: float = 1e-5
    # These change no weight, in OpenNLP either.
    use_skipped_averaging: bool = False
    print_messages: bool = True
    data_indexer: str = "TwoPass"
    trainer_type: str = "Event"

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            low, high = _LIMITS.get(name, (0, 2**31))
            if name in _CHOICES and value not in _CHOICES[name]:
                raise TaggerError(f"{_key(name)}={value} is not supported. Choose from {', '.join(_CHOICES[name])}.")
            if isinstance(value, int | float) and not low <= value <= high:
                raise TaggerError(f"{_key(name)} must be from {low:,} to {high:,}, not {str(value)[:40]}")
        if self.smoothing and self.gaussian_smoothing:
            raise TaggerError("Smoothing and GaussianSmoothing exclude each other. Set one of them to false.")

    @classmethod
    def read(cls, path: str | PathLike[str] | None, defaults: "Params | None" = None) -> "Params":
        """What the file does not set, or everything if there is no file, comes from `defaults`."""
        try:
            return (defaults or cls()).with_settings({} if path is None else read_properties(Path(path).read_bytes()))
        except OSError as error:
            raise TaggerError(f"{path}: cannot read the training parameters: {error.strerror}") from error
        except TaggerError as error:
            raise TaggerError(f"{path}: {error}") from error

    def with_settings(self, settings: Mapping[str, str]) -> "Params":
        known = {member.name.replace("_", ""): member.name for member in fields(self)}
        if unknown := [key for key in settings if key.lower() not in known]:
            if len(unknown) == len(settings):
                raise TaggerError(f"{unknown[0][:40]!r} is not a training parameter. Write lines such as Cutoff=5.")
            log.warning(f"Ignoring unknown training parameters, as OpenNLP does: {', '.join(unknown)}.")
        texts = {known[key.lower()]: text.strip() for key, text in settings.items() if key.lower() in known}
        return replace(self, **{name: _parsed(name, text) for name, text in texts.items()})


NAME_FINDER_PARAMS = Params(PERCEPTRON, iterations=300, cutoff=0)


def _parsed(name: str, text: str) -> Any:
    default = getattr(Params, name)
    if name in _CHOICES:
        return next((choice for choice in _CHOICES[name] if choice.lower() == text.lower()), text)
    try:
        if isinstance(default, bool):
            return bool(["false", "true"].index(text.lower()))
        return float(text) if isinstance(default, float) else int(text)
    except ValueError:
        wanted = {bool: "true or false", float: "a number"}.get(type(default), "a whole number")
        raise TaggerError(f"{_key(name)} must be {wanted}, not {text[:40]!r}") from None


def _key(name: str) -> str:
    return name.title().replace("Ll_", "LL").replace("_", "")
