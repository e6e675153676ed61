"""Digests of what a user's own generators give, for noticing that one has changed since training."""

import hashlib
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from tagger.engine.compiler import CompiledFeatures
from tagger.engine.labels import LabelSet
from tagger.engine.printing import feature_strings
from tagger.features.registry import generators_in, is_built_in
from tagger.features.templates import WORD, Generator
from tagger.support.errors import TaggerError
from tagger.text.batch import Batch
from tagger.text.strings import Strings


def fingerprints(features: Generator, probe: Mapping[str, Sequence[str]]) -> list[tuple[str, str]]:
    """The name of each generator that is the user's own, and a digest of what it makes of a made-up sentence."""
    return [(generator.generator_name, _digest(generator, probe)) for generator in users_generators(features)]


def users_generators(features: Generator) -> list[Any]:
    return [each for each in generators_in(features) if not is_built_in(type(each))]


def _digest(generator: Generator, probe: Mapping[str, Sequence[str]]) -> str:
    columns, size = {name: Strings.of(values) for name, values in probe.items()}, len(probe[WORD])
    batch = Batch(columns[WORD], np.array([0, size]), np.array([0, 1]), columns)
    try:
        strings = feature_strings(CompiledFeatures(generator), batch, LabelSet(("",)), np.zeros(size, np.int32))
    except TaggerError:  # It may rightly refuse a sentence that makes no sense.
        return "fails"
    return hashlib.sha256(ascii(list(map(sorted, strings))).encode()).hexdigest()[:16]
