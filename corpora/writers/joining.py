"""Output as words with glue between them, so that no Python object is made per token."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np

from tagger.corpora.column import Column
from tagger.support.arrays import Array, offsets_of
from tagger.text.strings import Strings

_LONGEST_CHARACTER = 4  # In UTF-8.
_JOINED_AT_ONCE = 1 << 14  # Tokens.


def gaps(size: int, usual: str, line_ends: Array, last: str = "") -> Column:
    """What parts `size` words, with a gap before the first and after the last: a line end for each time that a gap
    is in `line_ends`, or else `usual`."""
    places, counts = np.unique(line_ends, return_counts=True)
    distinct, ranks = np.unique(counts, return_inverse=True)
    ids = np.zeros(size + 1, np.int32)
    ids[-1], ids[0] = 2, 1
    ids[places] = 3 + ranks
    return Column([usual, "", last, *("\n" * count for count in distinct.tolist())], ids)


def repeated(text: str, size: int) -> Column:
    return Column([text], np.zeros(size, np.int32))


def spelled(column: Column, spell: Callable[[str], str]) -> Column:
    return Column(list(map(spell, column.vocabulary)), column.ids)


def marks(mark: str, tokens: Array, size: int) -> Column:
    """A text for these tokens, and none for the others."""
    ids = np.zeros(size + 1, np.int32)
    ids[tokens] = 1
    return Column(["", mark], ids[:-1])


def join_utf8(
    words: Strings | Column,
    between: Column,
    before: Sequence[Column] = (),
    after: Sequence[Column] = (),
    escapes: Mapping[int, str] | None = None,
) -> bytes:
    """Each word with its values of `before` and `after`, in the gaps `between`. `escapes` respells ASCII in words."""
    escapes = escapes or {}
    if isinstance(words, Column):
        before = [*before, spelled(words, lambda word: word.translate(escapes)) if escapes else words]
    texts = ["", *escapes.values()]
    layers = [*((c, slice(1, None)) for c in after), (between, slice(None)), *((c, slice(-1)) for c in before)]
    glue = np.zeros((len(layers), len(between)), np.int32)
    for row, (column, where) in zip(glue, layers, strict=True):
        np.add(column.ids, len(texts), out=row[where])
        texts += column.vocabulary
    if isinstance(words, Column):  # All is glue, which takes less time to join than Numba takes to load.
        table, starts = np.array(texts, object), range(0, len(between), _JOINED_AT_ONCE)
        runs = (table.take(glue[:, start : start + _JOINED_AT_ONCE].T).ravel().tolist() for start in starts)
        return b"".join("".join(run).encode() for run in runs)

    from tagger.kernels.text.utf8 import write_utf8

    escape_ids = np.zeros(128, np.int32)
    escape_ids[list(escapes)] = np.arange(1, len(escapes) + 1)
    room = int(words.ends.sum() - words.starts.sum()) * max([_LONGEST_CHARACTER, *map(len, escapes.values())])
    pieces = [text.encode() for text in texts]
    offsets = offsets_of(map(len, pieces))
    out = np.empty(room + np.diff(offsets).take(glue).sum(), np.uint8)  # What is never written takes no memory.
    data = np.frombuffer(b"".join(pieces), np.uint8)
    return out[: write_utf8(*words, data, offsets, glue, escape_ids, out)].tobytes()
