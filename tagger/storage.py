"""Models to and from their files."""

from os import PathLike
from typing import Any, cast

from tagger.archive import read_archive, read_entries, write_archive
from tagger.engine.labels import LabelSet
from tagger.engine.packing import pack, unpack
from tagger.engine.printing import fingerprints
from tagger.engine.quirks import Quirks
from tagger.errors import TaggerError
from tagger.features.registry import build, describe
from tagger.model import Model
from tagger.segmenters.kinds import CUTTERS
from tagger.segmenters.segmenter import CUTS, Segmenter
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
        "quirks": {key: value for key, value in vars(model.quirks).items() if value},
        "features": describe(model.features),
    }
    write_archive(path, manifest, pack(model.weights))


def load(path: str | PathLike[str]) -> Model:
    try:
        if "manifest.properties" in (entries := read_entries(path)):
            from tagger.opennlp.container import Container
            from tagger.opennlp.loading import model_of

            return cast(Model, model_of(Container.of(entries)))
        return _checked(*read_archive(entries))
    except TaggerError as error:
        raise TaggerError(f"{path}: {error}") from error


def _checked(manifest: dict[str, Any], arrays: dict[str, Any]) -> Model:
    try:
        model = _model_of(manifest, arrays)
        _check_generators(model)
        _ = model.decoder  # Whatever is wrong with its labels, features or beam shows now.
    except TaggerError:
        raise
    except (AttributeError, KeyError, TypeError, ValueError) as error:
        raise TaggerError(f"the model is damaged ({error!r}). Train or copy it again.") from error
    return model


def _model_of(manifest: dict[str, Any], arrays: dict[str, Any]) -> Model:
    labels = LabelSet(tuple(manifest["outcomes"]), manifest["scheme"])
    word_tags = {word: tuple(tags) for word, tags in dict(manifest["quirks"].get("word_tags", {})).items()}
    features = build(manifest["features"])
    return _class_of(manifest["task"], features, labels)(
        manifest["task"],
        features,
        labels,
        unpack(arrays, len(labels)),
        manifest["beam"],
        Conventions.from_json(manifest["conventions"]),
        manifest["record"],
        manifest["probe"],
        Quirks(**manifest["quirks"] | {"word_tags": word_tags}),
    )


def _class_of(task: str, features: object, labels: LabelSet) -> type[Model]:
    if task not in CUTTERS:
        return Model
    if type(features) not in CUTTERS[task].values() or set(labels.outcomes) != set(CUTS[task]):
        raise ValueError(f"its features or labels do not suit the task {task}")
    return Segmenter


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
