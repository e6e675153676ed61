"""The part of a model file that all tasks share: one linear model, written out and checked on the way back."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import asdict, replace
from io import BytesIO
from typing import Any, NamedTuple

import numpy as np

from tagger.corpora.tasks import MAX_LABELS
from tagger.engine.decoder import Quirks
from tagger.engine.labels import TAGS, LabelSet
from tagger.engine.linear import LinearModel
from tagger.engine.packing import pack, unpack
from tagger.engine.printing import fingerprints
from tagger.engine.tolerance import Tolerance
from tagger.features.registry import build, describe, generators_in
from tagger.features.settings import are_all, check_fields
from tagger.kernels.decode.viterbi import END
from tagger.support.archive import QUICK, THOROUGH, archive_of, read_archive, read_entries
from tagger.support.arrays import Array
from tagger.support.errors import TaggerError
from tagger.text import Cutter

PRUNED_TO = "pruned_to"  # In the record of a model whose file is compressed hard. Others favour saving quickly.
_LARGE_RESOURCE = 4 << 20  # Bytes. Inflating more would show in the time to load.
_FIELDS: dict[str, Any] = {"task": str, "outcomes": tuple[str, ...], "scheme": str, "beam": int}
_FIELDS |= dict.fromkeys(["conventions", "quirks", "record", "probe"], Mapping[str, Any])


class Contents(NamedTuple):
    """What a model file holds."""

    manifest: dict[str, Any]
    arrays: dict[str, Array]
    compressed: Collection[str] = ()  # The names of the arrays to deflate.

    @classmethod
    def nested_in(cls, array: Array) -> "Contents":
        """The contents of a model file that is an array of another."""
        return cls(*read_archive(read_entries(BytesIO(array.tobytes()))))

    def to_bytes(self) -> bytes:
        level = THOROUGH if PRUNED_TO in self.manifest.get("record", ()) else QUICK
        return archive_of(self.manifest, self.arrays, self.compressed, level)

    def to_array(self) -> Array:
        return np.frombuffer(self.to_bytes(), np.uint8)


def contents_of(task: str, linear: LinearModel, record: Mapping[str, Any], cutter: Cutter | None = None) -> Contents:
    """The file of one linear model."""
    weights, cutter = pack(linear.weights), cutter or Cutter()
    arrays = dict(weights)  # Generators add theirs.
    manifest = {
        "task": task,
        "outcomes": linear.label_set.outcomes,
        "scheme": linear.label_set.scheme,
        "beam": linear.beam,
        "temperature": float(linear.temperature),
        "conventions": cutter.conventions.to_json(),
        "record": saved_record(record),
        "probe": linear.probe,
        "quirks": {key: value for key, value in vars(linear.quirks).items() if value},
        "features": describe(linear.features, arrays),
    }
    if linear.tolerance != Tolerance():
        manifest |= {"tolerance": asdict(linear.tolerance)}
    if cutter.chosen:
        manifest |= {"chosen_cutting": cutter.chosen}
    if not cutter.is_plain:
        own = {"tokenizer": cutter.tokenizer, "cuts": cutter.cuts, "sentences": cutter.sentences}
        manifest |= {"cutter": own}
    worthwhile = [name for name, array in arrays.items() if name in weights or array.nbytes < _LARGE_RESOURCE]
    return Contents(manifest, arrays, worthwhile if PRUNED_TO in record else [*weights.keys() - {"values"}])


def saved_record(record: Mapping[str, Any]) -> dict[str, Any]:
    """A training record without its times, which differ from run to run."""
    return {key: value for key, value in record.items() if key != "seconds"}


def linear_of(contents: Contents, *, is_decoded: bool = True) -> LinearModel:
    """The linear model in a file. Kernels check no bounds, so all that they take is checked here.

    A damaged file raises one of Python's errors, which `load` turns into a message. Only a categorizer, which sums
    weights without the decoder, is not `is_decoded`.
    """
    manifest, arrays, _ = contents
    for name, annotation in _FIELDS.items():
        if not are_all([manifest[name]], annotation):
            raise ValueError(f"its {name} is of the wrong type")
    if type(temperature := manifest.get("temperature", 1.0)) not in (int, float):
        raise ValueError("its temperature is not a number")
    check_fields(quirks := Quirks(**manifest["quirks"]), "the model's quirks")
    check_fields(tolerance := Tolerance(**manifest.get("tolerance", {})), "the model's tolerance")
    labels = LabelSet(tuple(manifest["outcomes"]), manifest["scheme"])
    _check_labels(labels, quirks, manifest["beam"])
    linear = LinearModel(
        build(manifest["features"], arrays),
        labels,
        unpack(arrays, len(labels)),
        manifest["beam"],
        manifest["probe"],
        replace(quirks, word_tags={word: tuple(tags) for word, tags in quirks.word_tags.items()}),
        temperature,
        tolerance,
    )
    _check_embedded(linear)
    _check_generators(linear)
    if is_decoded:
        _ = linear.posterior_decoder  # Whatever is wrong with its labels, features, beam or temperature shows now.
    return linear


def check_outcomes(outcomes: Sequence[str]) -> None:
    if not are_all([outcomes], tuple[str, ...]) or not 0 < len(outcomes) == len(set(outcomes)) <= MAX_LABELS:
        raise ValueError(f"it needs 1 to {MAX_LABELS:,} distinct outcomes")


def _check_labels(labels: LabelSet, quirks: Quirks, beam: int) -> None:
    """The decoders take it for granted that some label can always come next."""
    check_outcomes(labels.outcomes)
    if (quirks.word_tags and labels.scheme != TAGS) or (not beam and (quirks.word_tags or quirks.open_ended)):
        raise ValueError("its quirks do not suit its labels or its decoder")
    if not (labels.legal[:END] & (labels.legal[END] | quirks.open_ended)).any(axis=1).all():
        raise ValueError("its outcomes cannot label every sentence")


def _check_embedded(linear: LinearModel) -> None:
    embedded = {each for each in generators_in(linear.features) if hasattr(each, "check_embedded")}
    for each in embedded:
        each.check_embedded(len(embedded))


def _check_generators(model: LinearModel) -> None:
    if not model.probe:
        return
    columns = model.probe["columns"]
    if not are_all([columns], Mapping[str, tuple[str, ...]]) or len(set(map(len, columns.values()))) != 1:
        raise ValueError("its probe is not a sentence")
    for (name, digest), (_, saved) in zip(fingerprints(model.features, columns), model.probe["digests"], strict=True):
        if digest != saved:
            raise TaggerError(
                f"the generator {name!r} gives other features than when this model was trained. "
                "Restore its code, or train the model again."
            )
