"""Each token's feature strings, spelled out, and digests of them that show when a user's generator has changed."""

import hashlib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np

from tagger.engine.compiler import CompiledFeatures
from tagger.engine.decoder import Decoder
from tagger.engine.indexing import FeatureIndex
from tagger.engine.labels import LabelSet
from tagger.features.combinators import templates_of
from tagger.features.registry import generators_in, is_built_in
from tagger.features.templates import OUTCOME, WORD, Generator, Template
from tagger.support.arrays import Ids
from tagger.support.collector import collector_paused
from tagger.support.errors import TaggerError
from tagger.text.batch import Batch
from tagger.text.strings import Strings

HIDDEN = "(punctuation that is new to the model)"  # Stands for `Decoder.hidden_scores`.


@dataclass(frozen=True)
class Chosen:
    chosen: Sequence[Template]

    def templates(self) -> Iterator[Template]:
        return iter(self.chosen)


def feature_strings(compiled: CompiledFeatures, batch: Batch, labels: LabelSet, outcomes: Ids) -> list[list[str]]:
    index = FeatureIndex(compiled, batch, labels, outcomes)
    strings = np.array(index.names(np.arange(len(index))).tolist(), object)[index.events.features].tolist()
    with collector_paused():
        return [strings[start:end] for start, end in pairwise(index.events.offsets.tolist())]


def scored_strings(decoder: Decoder, batch: Batch, outcomes: Ids) -> list[list[str]]:
    """Spell the features that the decoder sums. They differ from the batch's if it lacks case or has hidden marks."""
    strings = feature_strings(decoder.compiled, batch, decoder.labels, outcomes)
    views, hidden, _ = decoder.tolerance.views(batch) if decoder.tolerance else ([], None, False)
    if not views:
        return strings

    def of(compiled: CompiledFeatures, part: Batch, labels: Ids, reads_outcomes: bool) -> list[list[str]]:
        chosen = [
            template
            for template in templates_of(compiled.features)
            if any(slot.attribute.column == OUTCOME for slot in template.slots) == reads_outcomes
        ]
        if not (chosen and len(labels)):
            return [[] for _ in labels]
        return feature_strings(CompiledFeatures(Chosen(chosen)), part, decoder.labels, labels)

    adaptive = of(decoder.compiled, batch, outcomes, True)  # The search adds these, and reads the batch as it is.
    for view in views:
        tokens, compiled = (
            np.arange(len(strings))[view.tokens],
            (decoder.uncased if view.is_uncased else decoder).compiled,
        )
        for token, names in zip(tokens, of(compiled, view.batch, outcomes[tokens], False), strict=True):
            strings[token] = names + adaptive[token]
    for token in () if hidden is None or decoder.hidden_scores is None else hidden:
        strings[token] = [HIDDEN, *adaptive[token]]
    return strings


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
