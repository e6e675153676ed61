"""Reads a parser from its file, which holds the tagger's and the chunker's files whole."""

from collections.abc import Mapping
from typing import Any

from tagger.engine.confidence import TEMPERATURES
from tagger.engine.labels import TAGS
from tagger.engine.packing import unpack
from tagger.features.settings import check_fields
from tagger.support.arrays import Array
from tagger.tasks.storage import Contents, check_outcomes
from tagger.tasks.tokens import storage as tokens
from tagger.tasks.tokens.model import Model
from tagger.tasks.trees.decoder import Decision, Search
from tagger.tasks.trees.heads import HeadRules
from tagger.tasks.trees.model import Parser, check_parser
from tagger.tasks.trees.sets import ParserFeatures


def rebuild(contents: Contents) -> Parser:
    """The parser in a file. Kernels check no bounds, so all that they take is checked here."""
    manifest, arrays, _ = contents
    features, search = ParserFeatures(**manifest["features"]), Search(**manifest["search"])
    check_fields(features, "the parser's features")
    check_fields(search, "the parser's search")
    tagger, chunker = _nested(arrays["tagger"], ()), _nested(arrays["chunker"], ("pos",))
    if tagger.linear.label_set.scheme != TAGS or chunker.linear.label_set.scheme == TAGS:
        raise ValueError("its tagger must give tags, and its chunker spans")
    build, check = (_decision(manifest[name], arrays, name) for name in ("build", "check"))
    rules = HeadRules.from_lines(map(str, manifest["head_rules"]), "the model's head rules")
    parser = Parser(tagger, chunker, build, check, features, rules, search, dict(manifest["record"]))
    check_parser(parser)
    return parser


def _nested(content: Array, inputs: tuple[str, ...]) -> Model:
    model = tokens.rebuild(Contents.nested_in(content))
    if not set(model.inputs) <= set(inputs):
        raise ValueError("its tagger or chunker needs a column that a parser does not have")
    return model


def _decision(described: Mapping[str, Any], arrays: Mapping[str, Array], name: str) -> Decision:
    outcomes, temperature = described["outcomes"], described["temperature"]
    check_outcomes(outcomes)
    if not TEMPERATURES[0] <= temperature <= TEMPERATURES[1]:
        raise ValueError(f"the temperature of its {name} model is out of range")
    own = {key.removeprefix(f"{name}."): array for key, array in arrays.items() if key.startswith(f"{name}.")}
    return Decision(tuple(outcomes), unpack(own, len(outcomes)), temperature, bool(described["flatten"]))
