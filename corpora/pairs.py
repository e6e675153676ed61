"""Checks sentences given as Python values, and gathers them into columns."""

from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal
from numbers import Real
from os import PathLike
from typing import Any, TypeAlias

import numpy as np

from tagger.corpora.column import Column
from tagger.corpora.tasks import UNKNOWN
from tagger.support.arrays import Offsets, offsets_of
from tagger.support.errors import TaggerError

Sample: TypeAlias = tuple[Sequence[str], Sequence[str | None] | None]


def is_list_like(kind: type) -> bool:
    """A mapping or a data frame would give its keys, and a set would give its items in any order."""
    is_other = issubclass(kind, str | bytes | Mapping | set | frozenset) or is_frame(kind)
    return issubclass(kind, Iterable) and not is_other


def is_frame(kind: type) -> bool:
    return hasattr(kind, "columns")


def is_doc(sample: object) -> bool:
    """Whether it is one of spaCy's Docs, which is told without importing spaCy."""
    return hasattr(sample, "ents") and hasattr(sample, "has_annotation")


def is_text_pair(sample: Any) -> bool:
    """Whether it is a raw text with its spans, and not a string where tokens belong."""
    if not isinstance(sample, Sequence) or len(sample) != 2 or not isinstance(sample[0], str):
        return False
    spans = sample[1]
    if isinstance(spans, Sequence) and any(isinstance(span, str) for span in spans[:1]):
        return False
    return isinstance(spans, Mapping) or is_list_like(type(spans))


def listed(values: Any, what: str) -> list[Any]:
    if isinstance(values, list):
        return values
    if is_frame(type(values)):
        raise TaggerError(
            f'{what} must be a list, not a table. Take its columns, as in zip(df["tokens"], df["labels"]).'
        )
    if isinstance(values, PathLike):
        raise TaggerError(f"{what} must be a list, not a path. Open the file with `read`.")
    if not is_list_like(type(values)):
        kind = "string" if isinstance(values, str) else type(values).__name__
        raise TaggerError(f"{what} must be a list, not the {kind} {values!r:.60}")
    return list(values)


def is_missing(value: object) -> bool:
    """Whether a value is None, NaN, or the NA of pandas."""
    return value is None or type(value).__name__ == "NAType" or (isinstance(value, Real) and value != value)


def cell_text(value: Any) -> Any:
    """A number in an input column as a file would spell it, with 12.0 as 12. Other values are left alone."""
    if is_missing(value):
        return "_"
    return str(value).removesuffix(".0") if isinstance(value, Real | Decimal | np.bool_) else value


def columns_of(
    samples: Iterable[Sample], inputs: Mapping[str, Iterable[Sequence[str]]]
) -> tuple[Column, Column | None, dict[str, Column], Offsets]:
    """Words, labels, further columns and sentence offsets."""
    if odd := [name for name, values in inputs.items() if not is_list_like(type(values))]:
        raise TaggerError(f"{odd[0]}= is not an option of this call, nor a column with a list for each sentence.")
    sentences, labels = [], []
    for number, sample in enumerate(samples, 1):
        pair = listed(sample, f"sentence {number}, as a (tokens, labels) pair,")
        if len(pair) != 2:
            raise TaggerError(f"sentence {number} must be a (tokens, labels) pair, but has {len(pair)} items")
        sentences.append(listed(pair[0], f"sentence {number}: the tokens"))
        labels.append(pair[1])
        if not sentences[-1]:
            raise TaggerError(f"sentence {number} has no tokens. Leave it out.")
    if not sentences:
        raise TaggerError("the data has no sentences. Give (tokens, labels) pairs; a generator can be read only once.")
    lengths = [len(sentence) for sentence in sentences]
    return (
        flatten(sentences, lengths, "tokens"),
        None if all(item is None for item in labels) else flatten(labels, lengths, "labels"),
        {name: flatten(listed(values, f"{name}="), lengths, f"{name} values") for name, values in inputs.items()},
        offsets_of(lengths),
    )


def flatten(sentences: list[Any], lengths: list[int], what: str) -> Column:
    if len(sentences) != len(lengths):
        raise TaggerError(f"{len(sentences)} lists of {what} for {len(lengths)} sentences. Give one list per sentence.")
    flat: list[str] = []
    for number, (sentence, length) in enumerate(zip(sentences, lengths, strict=True), 1):
        values = listed(sentence, f"sentence {number}: the {what}")
        if len(values) != length:
            raise TaggerError(f"sentence {number} has {length} tokens but {len(values)} {what}. Give one per token.")
        try:
            "".join(values)  # The quickest check that all are strings.
        except TypeError:
            values = values if what in ("tokens", "labels") else list(map(cell_text, values))
            values = [UNKNOWN if value is None and what == "labels" else value for value in values]
            if bad := [value for value in values if not isinstance(value, str)]:
                raise TaggerError(f"sentence {number}: the {what} must be strings, but one is {bad[0]!r:.60}") from None
        flat += values
    column = Column.of(flat)
    return Column(list(map(str, column.vocabulary)), column.ids)  # NumPy's strings become plain ones.
