"""CRFsuite's model file: a header, weight records, two string tables, and two indexes into the records."""

import struct
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from tagger.corpora.tasks import MAX_LABELS
from tagger.engine.learners.cqdb import read_strings, string_table
from tagger.support.arrays import Array, offsets_of
from tagger.support.errors import TaggerError

WEIGHT = np.dtype([("is_transition", "<u4"), ("source", "<u4"), ("label", "<u4"), ("value", "<f8")])

# Magic, size, type, version, three counts (of which the first is left at 0), and where each of five chunks starts.
_HEADER = struct.Struct("<4sI4s9I")
_CHUNK = struct.Struct("<4s2I")  # Name, size, count.
_KIND = (b"lCRF", b"FOMC", 100)
_LARGEST_WEIGHT = 1e100  # So that no sum of scores overflows.


class Contents(NamedTuple):
    """A weight's source is an attribute or, for a transition, the label before. Both are in order of source."""

    labels: list[str]
    attributes: list[str]
    states: Array  # WEIGHT
    transitions: Array  # WEIGHT


def read_model(file: bytes, name: str = "the model") -> Contents:
    """Parse a CRFsuite model file. python-crfsuite would round the weights, and checks no offset."""
    try:
        return _contents(file)
    except (ValueError, struct.error) as error:
        cause = "an offset points outside it" if isinstance(error, struct.error) else error
        raise TaggerError(f"{name}: not a sound CRFsuite model: {cause}. Copy it again, or train anew.") from error


def _contents(file: bytes) -> Contents:
    if len(file) < _HEADER.size or not file.startswith(_KIND[0]):
        raise ValueError("it lacks CRFsuite's header")
    magic, size, kind, version, _, label_count, attribute_count, *starts = _HEADER.unpack_from(file)
    if (magic, kind, version) != _KIND:
        raise ValueError("its type or version is unknown")
    if size > len(file):
        raise ValueError("it is cut short")
    if not 0 < label_count <= MAX_LABELS:
        raise ValueError(f"it has {label_count:,} labels, and a model holds 1 to {MAX_LABELS:,}")
    chunk, _, count = _CHUNK.unpack_from(file, starts[0])
    if chunk != b"FEAT" or starts[0] + _CHUNK.size + count * WEIGHT.itemsize > size:
        raise ValueError("its weights are missing")
    records = np.frombuffer(file, WEIGHT, count, starts[0] + _CHUNK.size)
    if (records["is_transition"] > 1).any() or not (np.abs(records["value"]) < _LARGEST_WEIGHT).all():
        raise ValueError("a weight is damaged")
    return Contents(
        read_strings(file, starts[1], label_count),
        read_strings(file, starts[2], attribute_count),
        _in_order(records[records["is_transition"] == 0], attribute_count, label_count),
        _in_order(records[records["is_transition"] == 1], label_count, label_count),
    )


def _in_order(records: Array, sources: int, labels: int) -> Array:
    if (records["source"] >= sources).any() or (records["label"] >= labels).any():
        raise ValueError("a weight belongs to no attribute or label")
    cells, order = np.unique(records["source"].astype(np.int64) * labels + records["label"], return_index=True)
    if len(cells) < len(records):
        raise ValueError("a weight is listed twice")
    return records[order]


def model_bytes(model: Contents) -> bytes:
    records = model.states.tobytes() + model.transitions.tobytes()
    count = len(model.states) + len(model.transitions)
    chunks = [_CHUNK.pack(b"FEAT", _CHUNK.size + len(records), count) + records]
    chunks += [string_table(model.labels), string_table(model.attributes)]
    chunks[-1] += bytes(-_end(chunks) % 4)
    chunks.append(_index(b"LFRF", _end(chunks), model.transitions, len(model.labels), len(model.states), spare=2))
    chunks.append(_index(b"AFRF", _end(chunks), model.states, len(model.attributes), 0))
    *starts, size = (_HEADER.size + offsets_of(map(len, chunks))).tolist()
    magic, kind, version = _KIND
    counts = 0, len(model.labels), len(model.attributes)
    return b"".join([_HEADER.pack(magic, size, kind, version, *counts, *starts), *chunks])


def _end(chunks: Sequence[bytes]) -> int:
    return _HEADER.size + sum(map(len, chunks))


def _index(name: bytes, start: int, records: Array, sources: int, first_record: int, spare: int = 0) -> bytes:
    """Where each source's list is in the file, `spare` zeros, then the lists: a length, and as many record numbers."""
    bounds = np.searchsorted(records["source"], np.arange(sources + 1))
    lists = np.insert(first_record + np.arange(len(records)), bounds[:-1], np.diff(bounds))
    places = start + _CHUNK.size + 4 * (sources + spare + bounds[:-1] + np.arange(sources))
    body = np.concatenate([places, np.zeros(spare, int), lists]).astype("<u4").tobytes()
    return _CHUNK.pack(name, _CHUNK.size + len(body), sources + spare) + body
