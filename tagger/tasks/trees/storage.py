"""A parser to and from its file, which holds the tagger's and the chunker's files whole."""

from collections.abc import Mapping
from dataclasses import asdict
from io import BytesIO
from typing import Any

import numpy as np

from tagger.engine.confidence import TEMPERATURES
from tagger.engine.labels import TAGS
from tagger.engine.packing import pack, unpack
from tagger.features.settings import check_fields
from tagger.support.archive import archive_of, read_archive, read_entries
from tagger.support.arrays import Array
from tagger.tasks import storage
from tagger.tasks.tokens.model import Model
from tagger.tasks.trees.decoder import Decision, Search
from tagger.tasks.trees.heads import HeadRules
from tagger.tasks.trees.model import Parser
from tagger.tasks.trees.sets import ParserFeatures


def file_content(parser: Parser) -> bytes:
    arrays = {
        name: np.frombuffer(storage.file_content(getattr(parser, name)), np.uint8) for name in ("tagger", "chunker")
    }
    manifest: dict[str, Any] = {
        "task": parser.task,
        "features": asdict(parser.features),
        "head_rules": parser.head_rules.lines(),
        "search": asdict(parser.search),
        "record": storage.saved_record(parser),
    }
    for name, decision in (("build", parser.build), ("check", parser.check)):
        outcomes, weights, temperature, flatten = decision
        manifest[name] = {"outcomes": outcomes, "temperature": float(temperature), "flatten": flatten}
        arrays |= {f"{name}.{part}": array for part, array in pack(weights).items()}
    return archive_of(manifest, arrays)


def rebuild(manifest: Mapping[str, Any], arrays: Mapping[str, Array]) -> Parser:
    """Kernels check no bounds, so whatever they take is checked here, or is made from what is."""
    features, search = ParserFeatures(**manifest["features"]), Search(**manifest["search"])
    check_fields(features, "the parser's features")
    check_fields(search, "the parser's search")
    tagger, chunker = _nested(arrays["tagger"], ()), _nested(arrays["chunker"], ("pos",))
    if tagger.label_set.scheme != TAGS or chunker.label_set.scheme == TAGS:
        raise ValueError("its tagger must give tags, and its chunker spans")
    build, check = (_decision(manifest[name], arrays, name) for name in ("build", "check"))
    rules = HeadRules.from_lines(map(str, manifest["head_rules"]), "the model's head rules")
    parser = Parser(tagger, chunker, build, check, features, rules, search, dict(manifest["record"]))
    _ = parser.decoder
    return parser


def _nested(content: Array, inputs: tuple[str, ...]) -> Model:
    model = storage.decodable(*read_archive(read_entries(BytesIO(content.tobytes()))), Model)
    if not set(model.inputs) <= set(inputs):
        raise ValueError("its tagger or chunker needs a column that a parser does not have")
    return model


def _decision(described: Mapping[str, Any], arrays: Mapping[str, Array], name: str) -> Decision:
    outcomes, temperature = described["outcomes"], described["temperature"]
    storage.check_outcomes(outcomes)
    if not TEMPERATURES[0] <= temperature <= TEMPERATURES[1]:
        raise ValueError(f"the temperature of its {name} model is out of range")
    own = {key.removeprefix(f"{name}."): array for key, array in arrays.items() if key.startswith(f"{name}.")}
    return Decision(tuple(outcomes), unpack(own, len(outcomes)), temperature, bool(described["flatten"]))
