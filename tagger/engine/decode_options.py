"""What a caller may ask of a search: a threshold, a bias, and labels pinned or forbidden."""

from collections.abc import Iterable, Mapping
from numbers import Integral, Real
from typing import NamedTuple, TypeAlias

import numpy as np

from tagger.engine.labels import TAGS, LabelSet
from tagger.kernels.decode.viterbi import END, START
from tagger.support.arrays import Flags, Ids
from tagger.support.errors import TaggerError

LabelsAt: TypeAlias = Mapping[int, str | Iterable[str]]  # A token's position, and one label or several.

LARGEST_BIAS = 100


class DecodeOptions(NamedTuple):
    threshold: float = 0.0
    bias: float = 0.0
    allowed: Flags | None = None  # [tokens, L], for a batch of one sentence.

    @classmethod
    def of(cls, labels: LabelSet, threshold: float, bias: float, allowed: Flags | None = None) -> "DecodeOptions":
        if allowed is None and type(threshold) is type(bias) is int and not (threshold or bias):
            return DEFAULT_OPTIONS
        for name, value, low, high in (("threshold", threshold, 0, 1), ("bias", bias, -LARGEST_BIAS, LARGEST_BIAS)):
            if not (isinstance(value, Real) and low <= float(value) <= high):
                raise TaggerError(f"{name} must be a number from {low} to {high}, not {value!r}")
            if value and labels.outside < 0:
                kind = "gives plain tags" if labels.scheme == TAGS else "has no label O"
                raise TaggerError(f"a {name} chooses between spans and O, and this model {kind}. Leave it out.")
        return cls(float(threshold), float(bias), allowed)


DEFAULT_OPTIONS = DecodeOptions()


def allowed_outcomes(labels: LabelSet, length: int, pin: LabelsAt | None, forbid: LabelsAt | None) -> Flags:
    """[length, L]: the outcomes that these public labels leave to each token."""
    allowed = np.ones((length, len(labels)), bool)
    for name, given in (("pin", pin), ("forbid", forbid)):
        if not isinstance(given, Mapping | None):
            raise TaggerError(f"{name} takes a dict from positions to labels, such as {{0: {labels.public[0]!r}}}")
        for position, named in (given or {}).items():
            if not (isinstance(position, Integral) and -length <= int(position) < length):
                raise TaggerError(f"{name}: no token at {position!r}. The sentence has {length}, counted from 0.")
            allowed[int(position)] &= _outcomes_of(labels, named, name) == (name == "pin")
    return allowed


def without_dead_ends(allowed: Flags, legal: Flags) -> Flags:
    """Keep only the outcomes that lie on a legal labelling of the whole sentence, so that no search gets stuck."""
    alive, follows = allowed.copy(), legal[:START]
    for t in range(len(alive)):
        alive[t] &= follows[alive[t - 1]].any(axis=0) if t else legal[START]
        alive[t] &= legal[END] | (t < len(alive) - 1)
        if not alive[t].any():
            raise TaggerError(
                f"pin and forbid leave no label for the token at {t}: they contradict each other, the model's tag "
                "dictionary, or the rule that I-X follows B-X or I-X. Loosen them there or just before."
            )
    for t in range(len(alive) - 2, -1, -1):
        alive[t] &= follows[:, alive[t + 1]].any(axis=1)
    return alive


def keeping_spans(labels: LabelSet, outcomes: Ids, allowed: Flags | None) -> Flags:
    """[tokens, L]: the `allowed` outcomes that leave each span of this labelling as it is, and only fill the gaps."""
    legal, inside = labels.legal, np.flatnonzero(outcomes != labels.outside)
    starts = inside[legal[START, outcomes[inside]]]
    kept = np.ones((len(outcomes), len(labels)), bool)
    kept[starts[starts > 0] - 1] &= legal[END]
    kept[inside[inside < len(outcomes) - 1] + 1] &= legal[START]
    kept[inside] = False
    kept[inside, outcomes[inside]] = True
    return kept if allowed is None else without_dead_ends(kept & allowed, legal)


def _outcomes_of(labels: LabelSet, named: str | Iterable[str], option: str) -> Flags:
    names = list(named) if isinstance(named, Iterable) and not isinstance(named, str) else [named]
    public = labels.public.tolist()
    for name in names:
        if name not in public:
            known = list(dict.fromkeys(public))
            some = ", ".join(known[:20]) + ", ..." * (len(known) > 20)
            raise TaggerError(f"{option}: the model has no label {name!r}. Choose from {some}.")
    return np.array([label in names for label in public])
