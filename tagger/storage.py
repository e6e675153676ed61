"""Models to and from their files."""

from os import PathLike
from typing import Any

from tagger.archive import read_archive, write_archive
from tagger.engine.labels import LabelSet
from tagger.engine.packing import pack, unpack
from tagger.engine.printing import fingerprints
from tagger.errors import TaggerError
from tagger.features.registry import build, describe
from tagger.kernels.program import BLOCK, HISTORY
from tagger.model import Model
from tagger.text import Conventions


def save(model: Model, path: str | PathLike[str]) -> None:
    manifest = {
        "task": model.task,
        "outcomes": model.label_set.outcomes,
        "scheme": model.label_set.scheme,
        "beam": model.beam,
        "conventions": model.conventions.to_json(),
        "record": {key: value for key, value in model.record.items() if key != "seconds"},  # Times differ by run.
        "probe": model.probe,
        "features": describe(model.features),
    }
    write_archive(path, manifest, pack(model.weights))


def load(path: str | PathLike[str]) -> Model:
    manifest, arrays = read_archive(path)
    try:
        model = _model_of(manifest, arrays)
        _check_generators(model)
        _check_decoder(model)
    except TaggerError as error:
        raise TaggerError(f"{path}: {error}") from error
    except (KeyError, TypeError, ValueError) as error:
        raise TaggerError(f"{path}: the model is damaged ({error!r}). Train or copy it again.") from error
    return model


def _model_of(manifest: dict[str, Any], arrays: dict[str, Any]) -> Model:
    labels = LabelSet(tuple(manifest["outcomes"]), manifest["scheme"])
    return Model(
        manifest["task"],
        build(manifest["features"]),
        labels,
        unpack(arrays, len(labels)),
        manifest["beam"],
        Conventions.from_json(manifest["conventions"]),
        manifest["record"],
        manifest["probe"],
    )


def _check_decoder(model: Model) -> None:
    """Whatever is wrong with its labels, features or beam shows now. Kernels check no bounds."""
    if not len(model.label_set.parts):
        raise ValueError("it has no labels")
    narrowest = 1 if model.decoder.compiled.stages & HISTORY else 0
    if not isinstance(model.beam, int) or not narrowest <= model.beam <= BLOCK:
        raise ValueError(f"its beam is {model.beam!r}")


def _check_generators(model: Model) -> None:
    if model.probe:
        for (name, digest), (_, saved) in zip(
            fingerprints(model.features, model.probe["columns"]), model.probe["digests"], strict=True
        ):
            if digest != saved:
                raise TaggerError(
                    f"the generator {name!r} gives other features than when this model was trained. "
                    "Restore its code, or train the model again."
                )
