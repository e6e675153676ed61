"""All that OpenNLP's taggers look at, in the order and with the quirks of its release 2.1.0."""

from dataclasses import replace
from typing import TypeAlias

from tagger import features as f
from tagger.features.opennlp import AlphabeticLetters, EmptyMap, OldPosContext, StaleCache
from tagger.features.sets import OPENNLP_POS
from tagger.features.templates import Generator

Version: TypeAlias = tuple[int, ...]

REFERENCE = (2, 1, 0)  # Older models run as this release runs them.
POS_DESCRIPTORS = (1, 8)
_ALPHABETIC_LETTERS = (2, 4)
_NAMES = f.Cached(
    f.Window(f.TokenClass()), f.Window(f.Token()), f.OutcomePrior(), f.PreviousMap(), f.Bigram(), f.Sentence(end=False)
)


def name_finder(descriptor: Generator | None = None, version: Version = REFERENCE) -> Generator:
    """The name finder's features: those of a descriptor that was read, or else OpenNLP's default ones."""
    return as_of(version, f.Features(_with_quirks(descriptor or _NAMES, adapts=True), f.OutcomeHistory()))


def pos_tagger(descriptor: Generator | None = None, version: Version = REFERENCE) -> Generator:
    if version < POS_DESCRIPTORS:
        return OldPosContext()
    return as_of(version, _with_quirks(descriptor or f.Cached(*OPENNLP_POS, f.TagHistory()), adapts=False))


def as_of(version: Version, features: Generator) -> Generator:
    return AlphabeticLetters(features) if version >= _ALPHABETIC_LETTERS else features


def _with_quirks(features: Generator, adapts: bool) -> Generator:
    if isinstance(features, f.Features):
        group = StaleCache if isinstance(features, f.Cached) else type(features)
        return group(*(_with_quirks(child, adapts) for child in features.of))
    if isinstance(features, f.Window):
        return replace(features, of=_with_quirks(features.of, adapts))
    return EmptyMap() if isinstance(features, f.PreviousMap) and not adapts else features
