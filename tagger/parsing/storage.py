"""A parser to and from its file, which holds the tagger's and the chunker's files whole."""

from collections.abc import Mapping
from dataclasses import asdict
from io import BytesIO
from os import PathLike
from typing import Any

import numpy as np

from tagger.archive import archive_of, read_archive, read_entries
from tagger.arrays import Array
from tagger.engine.confidence import TEMPERATURES
from tagger.engine.labels import MAX_OUTCOMES, TAGS
from tagger.engine.packing import pack, unpack
from tagger.features.settings import are_all, check_fields
from tagger.files import atomic_write
from tagger.model import Model
from tagger.parsing.decoder import Decision, Search
from tagger.parsing.heads import HeadRules
from tagger.parsing.parser import Parser
from tagger.parsing.sets import ParserFeatures
from tagger.storage import file_content, model_of


def save(parser: Parser, path: str | PathLike[str]) -> None:
    arrays = {name: np.frombuffer(file_content(getattr(parser, name)), np.uint8) for name in ("tagger", "chunker")}
    manifest: dict[str, Any] = {
        "task": parser.task,
        "features": asdict(parser.features),
        "head_rules": parser.head_rules.to_json(),
        "search": asdict(parser.search),
        "record": {key: value for key, value in parser.record.items() if key != "seconds"},  # Times differ by run.
    }
    for name, decision in (("build", parser.build), ("check", parser.check)):
        outcomes, weights, temperature, flatten = decision
        manifest[name] = {"outcomes": outcomes, "temperature": float(temperature), "flatten": flatten}
        arrays |= {f"{name}.{part}": array for part, array in pack(weights).items()}
    with atomic_write(path, "wb") as stream:
        stream.write(archive_of(manifest, arrays))


def rebuild(manifest: Mapping[str, Any], arrays: Mapping[str, Array]) -> Parser:
    """Kernels check no bounds, so whatever they take is checked here, or is made from what is."""
    features, search = ParserFeatures(**manifest["features"]), Search(**manifest["search"])
    check_fields(features, "the parser's features")
    check_fields(search, "the parser's search")
    tagger, chunker = _nested(arrays["tagger"], ()), _nested(arrays["chunker"], ("pos",))
    if tagger.label_set.scheme != TAGS or chunker.label_set.scheme == TAGS:
        raise ValueError("its tagger must give tags, and its chunker spans")
    build, check = (_decision(manifest[name], arrays, name) for name in ("build", "check"))
    rules = HeadRules.from_json(manifest["head_rules"])
    parser = Parser(tagger, chunker, build, check, features, rules, search, dict(manifest["record"]))
    _ = parser.decoder
    return parser


def _nested(content: Array, inputs: tuple[str, ...]) -> Model:
    model = model_of(*read_archive(read_entries(BytesIO(content.tobytes()))), Model)
    if not set(model.inputs) <= set(inputs):
        raise ValueError("its tagger or chunker needs a column that a parser does not have")
    _ = model.weigher
    return model


def _decision(described: Mapping[str, Any], arrays: Mapping[str, Array], name: str) -> Decision:
    outcomes, temperature = described["outcomes"], described["temperature"]
    if not are_all([outcomes], tuple[str, ...]) or not 0 < len(outcomes) == len(set(outcomes)) <= MAX_OUTCOMES:
        raise ValueError(f"its {name} model needs 1 to {MAX_OUTCOMES:,} distinct outcomes")
    if not TEMPERATURES[0] <= temperature <= TEMPERATURES[1]:
        raise ValueError(f"the temperature of its {name} model is out of range")
    own = {key.removeprefix(f"{name}."): array for key, array in arrays.items() if key.startswith(f"{name}.")}
    return Decision(tuple(outcomes), unpack(own, len(outcomes)), temperature, bool(described["flatten"]))
