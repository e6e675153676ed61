"""The classifier inside a `.bin` model: outcomes, predicates and weights, in Java's binary layout."""

import re
import struct
from dataclasses import dataclass, replace

import numpy as np

from tagger.corpora import Column
from tagger.corpora.tasks import MAX_LABELS
from tagger.engine.packing import LARGEST_WEIGHT
from tagger.engine.weights import Weights
from tagger.kernels.text.java_strings import read_strings, write_strings
from tagger.support.arrays import offsets_of, ranges
from tagger.support.errors import TaggerError
from tagger.text.strings import Strings

KINDS = GIS, QN, PERCEPTRON, NAIVE_BAYES = "GIS", "QN", "Perceptron", "NaiveBayes"
_SMOOTHING = 0.05
_CHUNKED = "CHUNKED-MODEL-PARAMS:"
_NEUTRAL_CORRECTION = struct.pack(">id", 1, 0.0)


@dataclass(frozen=True, eq=False)
class Classifier:
    kind: str
    outcomes: tuple[str, ...]
    stored: Weights  # As the file has them: for naive Bayes, counts.

    @classmethod
    def from_bytes(cls, file: bytes) -> "Classifier":
        stream = _Stream(file)
        (kind,) = stream.strings(1).tolist()
        if kind not in KINDS:
            raise TaggerError(f"the model's classifier is of the unknown type {kind[:40]!r}")
        if kind == GIS:
            stream.take(len(_NEUTRAL_CORRECTION))
        outcomes, patterns = stream.strings(stream.count()).tolist(), stream.strings(stream.count()).tolist()
        names = stream.strings(stream.count())
        if not 0 < len(outcomes) == len(set(outcomes)) <= MAX_LABELS:
            raise _damaged(f"it needs 1 to {MAX_LABELS:,} distinct outcomes")
        stored = _weights(stream, names, patterns, len(outcomes))
        try:
            stored.check_rows()
        except ValueError as error:
            raise _damaged(str(error)) from error
        if kind == NAIVE_BAYES and stored.values.min(initial=0) < 0:
            raise _damaged("a count is negative")
        return cls(kind, tuple(outcomes), stored)

    def to_bytes(self) -> bytes:
        """Serialise in OpenNLP's binary layout, which groups the predicates that have the same outcomes."""
        stored = self.stored
        sizes = np.diff(stored.offsets)
        rows = Strings(stored.outcomes.astype(np.uint32), stored.offsets[:-1], stored.offsets[1:])  # An id a character.
        patterns = Column.of(rows.tolist())
        order = np.argsort(patterns.ids, kind="stable")
        counted = zip(np.bincount(patterns.ids).tolist(), patterns.vocabulary, strict=True)
        lines = [" ".join(map(str, [count, *map(ord, ids)])) for count, ids in counted]
        lists = (Strings.of(self.outcomes), Strings.of(lines), stored.names.take(order))
        return b"".join(
            [
                _encoded(Strings.of([self.kind])),
                _NEUTRAL_CORRECTION * (self.kind == GIS),
                *(struct.pack(">i", strings.size) + _encoded(strings) for strings in lists),
                stored.values[ranges(stored.offsets[order], sizes[order])].astype(">f8").tobytes(),
            ]
        )

    @property
    def flattens(self) -> bool:
        """Whether scores are divided by the largest in size before they become probabilities."""
        return self.kind == PERCEPTRON

    @property
    def weights(self) -> Weights:
        """Weights whose sums are the logarithms of the outcomes' probabilities, but for a constant."""
        stored = self.stored
        if self.kind != NAIVE_BAYES:
            return stored
        totals = np.bincount(stored.outcomes, stored.values, len(self.outcomes)).clip(1e-300)
        values = np.log((stored.values + _SMOOTHING) / (totals + _SMOOTHING * len(stored))[stored.outcomes])
        return replace(stored, values=values, prior=np.log(totals / totals.sum()))


class _Stream:
    def __init__(self, file: bytes) -> None:
        self._bytes, self._file, self._position = file, np.frombuffer(file, np.uint8), 0

    @property
    def left(self) -> int:
        return len(self._file) - self._position

    def take(self, size: int) -> bytes:
        if size > self.left:
            raise _damaged("it is cut short")
        self._position += size
        return self._bytes[self._position - size : self._position]

    def count(self) -> int:
        """Read a number of strings, and check that so many can follow: each takes two bytes at least."""
        if (count := int.from_bytes(self.take(4))) > self.left // 2:
            raise _damaged("it is cut short")
        return count

    def strings(self, count: int) -> Strings:
        start = self._position
        strings = self._pieces(count)
        if self._bytes.find(_CHUNKED.encode(), start, self._position) < 0:
            return strings
        self._position = start
        return Strings.of([self._whole_string() for _ in range(count)])

    def _whole_string(self) -> str:
        """A string of over 65,535 bytes is a mark, with the number of pieces that follow."""
        text = self._pieces(1).joined()
        chunked = re.fullmatch(_CHUNKED + "([0-9]{1,4})", text)
        return self._pieces(int(chunked[1])).joined() if chunked else text

    def _pieces(self, count: int) -> Strings:
        offsets, chars = np.zeros(count + 1, np.int64), np.empty(min(self.left, count << 16), np.uint32)
        self._position = read_strings(self._file, self._position, offsets, chars)
        if self._position < 0:
            raise _damaged("a string is cut short or garbled")
        return Strings(chars[: offsets[-1]], offsets[:-1], offsets[1:])


def _weights(stream: _Stream, names: Strings, patterns: list[str], outcome_count: int) -> Weights:
    """A pattern is `n id id ...`: the next n predicates each have a weight for these outcomes."""
    try:
        numbers = np.array(" ".join(patterns).split(" ") if patterns else [], np.int32).astype(np.int64)
    except (ValueError, OverflowError):
        raise _damaged("an outcome pattern is not a list of numbers") from None
    bounds = offsets_of(pattern.count(" ") + 1 for pattern in patterns)
    repeats, sizes = numbers[bounds[:-1]], np.diff(bounds) - 1
    if numbers.min(initial=0) < 0 or repeats.sum() != names.size:
        raise _damaged("its outcome patterns do not match its predicates")
    values = np.frombuffer(stream.take(8 * int((repeats * sizes).sum())), ">f8").astype(np.float64)
    outcomes = numbers[ranges(np.repeat(bounds[:-1] + 1, repeats), np.repeat(sizes, repeats))]
    if outcomes.max(initial=0) >= outcome_count or not np.abs(values).max(initial=0) <= LARGEST_WEIGHT:
        raise _damaged("a weight is not a number, or is for an outcome that it lacks")
    return Weights(names, offsets_of(np.repeat(sizes, repeats)), outcomes.astype(np.uint16), values)


def _encoded(strings: Strings) -> bytes:
    file = np.empty(2 * strings.size + 6 * int((strings.ends - strings.starts).sum()), np.uint8)
    if (size := write_strings(*strings, file)) < 0:
        raise TaggerError("a feature is longer than 65,535 bytes, which OpenNLP's files cannot hold")
    return file[:size].tobytes()


def _damaged(cause: str) -> TaggerError:
    return TaggerError(f"the model's classifier is damaged: {cause}")
