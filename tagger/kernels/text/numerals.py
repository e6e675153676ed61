"""Reads lines of a word and its numbers."""

import numpy as np

from tagger.kernels.jit import inline, kernel
from tagger.support.arrays import Array, Floats, Offsets

_TAB, _NEWLINE, _SPACE, _PLUS, _MINUS, _POINT, _ZERO, _NINE, _SMALL_E, _CAPITAL_E = b"\t\n +-.09eE"
_WIDEST_EXPONENT = 300
_POWERS = 10.0 ** np.arange(-_WIDEST_EXPONENT, _WIDEST_EXPONENT + 1)
_ONE = np.uint64(1)


@kernel
def parse_rows(data: Array, word_ends: Offsets, widths: Offsets, out: Floats) -> None:
    """For each line, count the numbers that end it, and keep as many as fit. The rest, if only a field, is its word."""
    at = np.uint64(0)
    for line in range(len(widths)):
        at = _field_end(data, at)
        word_ends[line], width = at, 0
        while data[at] != _NEWLINE:
            at += _ONE
            if not _ends_field(data[at]):
                value, at = _number(data, at)
                if np.isnan(value) or not _ends_field(data[at]):
                    at = _field_end(data, at)
                    word_ends[line], width = at, 0
                else:
                    if width < out.shape[1]:
                        out[line, width] = value
                    width += 1
        widths[line] = width
        at += _ONE


@inline
def _ends_field(byte: int) -> bool:
    return (byte == _SPACE) | (byte == _NEWLINE) | (byte == _TAB)


@inline
def _field_end(data: Array, at: np.uint64) -> np.uint64:
    while not _ends_field(data[at]):
        at += _ONE
    return at


@inline
def _number(data: Array, start: np.uint64) -> tuple[float, np.uint64]:
    """The decimal number at `start`, or NaN, and its end."""
    sign, first = _sign(data, start)
    digits, at = _digits(data, first, 0.0)
    count, exponent = np.int64(at - first), 0.0
    if data[at] == _POINT:
        first = at + _ONE
        digits, at = _digits(data, first, digits)
        count, exponent = count + np.int64(at - first), -float(at - first)
    if data[at] == _SMALL_E or data[at] == _CAPITAL_E:
        direction, first = _sign(data, at + _ONE)
        size, at = _digits(data, first, 0.0)
        count, exponent = count * (at > first), exponent + direction * size
    power = _POWERS[int(min(max(exponent, -_WIDEST_EXPONENT), _WIDEST_EXPONENT)) + _WIDEST_EXPONENT]
    return sign * digits * power if count else np.nan, at


@inline
def _sign(data: Array, at: np.uint64) -> tuple[float, np.uint64]:
    return 1.0 - 2.0 * (data[at] == _MINUS), at + np.uint64((data[at] == _MINUS) | (data[at] == _PLUS))


@inline
def _digits(data: Array, at: np.uint64, value: float) -> tuple[float, np.uint64]:
    while _ZERO <= data[at] <= _NINE:
        value = 10 * value + (data[at] - _ZERO)
        at += _ONE
    return value, at
