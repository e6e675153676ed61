"""Models to and from their files."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace
from io import BytesIO
from os import PathLike
from typing import Any, TypeVar, overload

import numpy as np

from tagger.corpora.tasks import MAX_LABELS
from tagger.engine.fingerprints import fingerprints
from tagger.engine.labels import TAGS, LabelSet
from tagger.engine.packing import pack, unpack
from tagger.engine.quirks import Quirks
from tagger.engine.tolerance import Tolerance
from tagger.features.registry import build, describe, generators_in
from tagger.features.settings import are_all, check_fields
from tagger.kernels.decode.viterbi import END
from tagger.support.archive import archive_of, read_archive, read_entries
from tagger.support.arrays import Array
from tagger.support.errors import TaggerError
from tagger.tasks.families import SEGMENTS, family_of
from tagger.tasks.tokens.model import Model
from tagger.tasks.trained import AnyTrained, Trained
from tagger.text import Conventions, Cutter

AnyModel = TypeVar("AnyModel", bound=Model)

PRUNED_TO = "pruned_to"  # In the record of a model whose file is compressed. Other files favour loading quickly.
_LARGE_RESOURCE = 4 << 20  # Bytes. Inflating more would show in the time to load.
_FIELDS: dict[str, Any] = {"task": str, "outcomes": tuple[str, ...], "scheme": str, "beam": int}
_FIELDS |= dict.fromkeys(["conventions", "quirks", "record", "probe"], Mapping[str, Any])


def file_content(model: Model) -> bytes:
    weights = pack(model.weights)
    arrays = dict(weights)  # Generators add theirs.
    manifest = {
        "task": model.task,
        "outcomes": model.label_set.outcomes,
        "scheme": model.label_set.scheme,
        "beam": model.beam,
        "temperature": float(model.temperature),
        "conventions": model.conventions.to_json(),
        "record": saved_record(model),
        "probe": model.probe,
        "quirks": {key: value for key, value in vars(model.quirks).items() if value},
        "features": describe(model.features, arrays),
    }
    if model.tolerance != Tolerance():
        manifest |= {"format": 2, "tolerance": asdict(model.tolerance)}
    if model.cutter.chosen:
        manifest |= {"chosen_cutting": model.cutter.chosen}
    if not (cutter := model.cutter).is_plain:
        own = {"tokenizer": cutter.tokenizer, "cuts": cutter.cuts, "sentences": cutter.sentences}
        manifest |= {"format": 2, "cutter": own}
        for task, segmenter in cutter.segmenters.items():
            assert isinstance(segmenter, Model)
            arrays[f"{task}.model"] = np.frombuffer(file_content(segmenter), np.uint8)
    worthwhile = [name for name, array in arrays.items() if name in weights or array.nbytes < _LARGE_RESOURCE]
    return archive_of(manifest, arrays, worthwhile if PRUNED_TO in model.record else ())


def saved_record(model: Trained) -> dict[str, Any]:
    """Without its times, which differ from run to run."""
    return {key: value for key, value in model.record.items() if key != "seconds"}


@overload
def load(path: str | PathLike[str], content: bytes | None = None) -> Model: ...
@overload
def load(path: str | PathLike[str], content: bytes | None = None, *, kind: type[AnyTrained]) -> AnyTrained: ...
def load(path: str | PathLike[str], content: bytes | None = None, *, kind: type[Trained] = Trained) -> Trained:
    """One of our models or OpenNLP's, of any task. A `kind`, such as `Parser`, is checked and tells mypy the type.

    With `content`, the bytes of a model file, `path` only names it in messages.
    """
    model = _loaded(path, content)
    if not isinstance(model, kind):
        raise TaggerError(f"{path}: this is a model for the task {model.task}, and not a {kind.__name__}.")
    return model


def _loaded(path: str | PathLike[str], content: bytes | None) -> Trained:
    try:
        entries = read_entries(path if content is None else BytesIO(content))
        if "manifest.properties" in entries:
            from tagger.opennlp.container import Container
            from tagger.opennlp.loading import model_of as opennlp_model_of

            return opennlp_model_of(Container.of(entries))
        return checked_model(*read_archive(entries))
    except TaggerError as error:
        raise TaggerError(f"{path}: {error}") from error


def checked_model(manifest: dict[str, Any], arrays: dict[str, Array]) -> Trained:
    try:
        family = family_of(manifest["task"])
        model = family.function("rebuild")(manifest, arrays) if family.rebuild else decodable(manifest, arrays, Model)
    except TaggerError:
        raise
    except (AttributeError, LookupError, OverflowError, TypeError, ValueError) as error:
        raise TaggerError(f"the model is damaged ({error!r}). Train or copy it again.") from error
    return model


def decodable(manifest: Mapping[str, Any], arrays: Mapping[str, Array], kind: type[AnyModel]) -> AnyModel:
    """`model_of`, for a model that the decoder runs."""
    model = model_of(manifest, arrays, kind)
    _ = model.posterior_decoder  # Whatever is wrong with its labels, features, beam or temperature shows now.
    return model


def model_of(manifest: Mapping[str, Any], arrays: Mapping[str, Array], kind: type[AnyModel]) -> AnyModel:
    """One linear model, with the checks that hold for every family."""
    for name, annotation in _FIELDS.items():
        if not are_all([manifest[name]], annotation):
            raise ValueError(f"its {name} is of the wrong type")
    if type(temperature := manifest.get("temperature", 1.0)) not in (int, float):
        raise ValueError("its temperature is not a number")
    conventions, quirks = Conventions.from_json(manifest["conventions"]), Quirks(**manifest["quirks"])
    check_fields(conventions, "the model's conventions")
    check_fields(quirks, "the model's quirks")
    check_fields(tolerance := Tolerance(**manifest.get("tolerance", {})), "the model's tolerance")
    labels = LabelSet(tuple(manifest["outcomes"]), manifest["scheme"])
    _check_labels(labels, quirks, manifest["beam"])
    features = build(manifest["features"], arrays)
    model = kind(
        manifest["task"],
        features,
        labels,
        unpack(arrays, len(labels)),
        manifest["beam"],
        replace(_cutter(conventions, manifest, arrays), chosen=tuple(map(str, manifest.get("chosen_cutting", ())))),
        manifest["record"],
        manifest["probe"],
        replace(quirks, word_tags={word: tuple(tags) for word, tags in quirks.word_tags.items()}),
        temperature,
        tolerance,
    )
    _check_embedded(model)
    _check_generators(model)
    return model


def _cutter(conventions: Conventions, manifest: Mapping[str, Any], arrays: Mapping[str, Array]) -> Cutter:
    if "cutter" not in manifest:
        return Cutter(conventions)
    own, segmenters = manifest["cutter"], {}
    for task in (task for task in SEGMENTS.tasks if f"{task}.model" in arrays):
        inner, its_arrays = read_archive(read_entries(BytesIO(arrays[f"{task}.model"].tobytes())))
        if inner["task"] != task or "cutter" in inner:
            raise ValueError(f"its model for the task {task} is of another kind")
        segmenters[task] = SEGMENTS.function("rebuild")(inner, its_arrays)
    return Cutter(conventions, own["tokenizer"], tuple(own["cuts"]), own["sentences"], segmenters)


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


def _check_embedded(model: Model) -> None:
    if taggers := {each for each in generators_in(model.features) if each.generator_name == "embedded-tagger"}:
        from tagger.opennlp.embedded import check_tagger_count

        check_tagger_count(len(taggers))
        for each in taggers:
            _ = each.model


def _check_generators(model: Model) -> None:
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
