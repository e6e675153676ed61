"""Which spans a model has met before."""

import unicodedata
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import chain
from string import ascii_lowercase

import numpy as np

from tagger.corpora import Column, Corpus, Spans
from tagger.engine.compiler import CompiledFeatures
from tagger.engine.printing import Chosen, feature_strings
from tagger.features.combinators import templates_of
from tagger.features.templates import WORD, Template
from tagger.support.arrays import Flags
from tagger.tasks.tokens.model import Model
from tagger.text.batch import Batch
from tagger.text.strings import Strings
from tagger.workflows.analysis.lookup import numbers_of

_composed = partial(unicodedata.normalize, "NFC")


def seen_in(train: Corpus, has_spans: bool, words: Column) -> Callable[[Spans], Flags]:
    """A span is seen if its very words are a span in the training data, of any type. For tags: if its word is there."""
    if not has_spans:
        vocabulary = set(map(_composed, train.words.vocabulary))
        return partial(_all_known, words.map(_composed).where(vocabulary.__contains__))
    known = set(_phrases(train.words.map(_composed).tolist(), train.spans()))
    tokens = words.map(_composed).tolist()
    return lambda spans: np.fromiter(map(known.__contains__, _phrases(tokens, spans)), np.bool_, len(spans))


def seen_by(model: Model, words: Column) -> Callable[[Spans], Flags] | None:
    """A span is seen if the model has a feature for each of its words, whole. None if it makes no such features."""
    templates = [template for template in templates_of(model.linear.features) if _spells_the_word(template, model)]
    if not templates:
        return None
    strings = _features(templates, words.vocabulary, model)
    known = numbers_of(model.linear.weights, list(chain.from_iterable(strings)))
    return partial(_all_known, np.array([any(map(known.__contains__, names)) for names in strings])[words.ids])


def _phrases(tokens: list[str], spans: Spans) -> Iterator[tuple[str, ...]]:
    return (tuple(tokens[start:end]) for start, end in zip(spans.starts.tolist(), spans.ends.tolist(), strict=True))


def _all_known(is_known: Flags, spans: Spans) -> Flags:
    unknown = np.append(0, np.cumsum(~is_known))
    has_none: Flags = unknown[spans.starts] == unknown[spans.ends]
    return has_none


def _spells_the_word(template: Template, model: Model) -> bool:
    """Whether a template's feature holds the whole word. It is tried on one, since a user's generator may too."""
    if [(slot.attribute.column, slot.offset, slot.link) for slot in template.slots] != [(WORD, 0, None)]:
        return False
    return any(ascii_lowercase in name.lower() for name in _features([template], [ascii_lowercase], model)[0])


def _features(templates: Sequence[Template], words: Sequence[str], model: Model) -> list[list[str]]:
    batch = Batch(Strings.of(words), np.array([0, len(words)]), np.array([0, 1]), {})
    batch = batch if model.linear.quirks.as_typed else batch.composed()
    return feature_strings(
        CompiledFeatures(Chosen(templates)), batch, model.linear.label_set, np.zeros(len(words), np.int32)
    )
