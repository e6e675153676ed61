"""Runs a bag's generators over texts. A feature is known by the key of its name, and spelled only when asked for."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from tagger.engine.compiler import CompiledFeatures
from tagger.engine.indexing import FeatureIndex
from tagger.engine.labels import LabelSet
from tagger.features.bags import Bag, Cutting, Runs
from tagger.features.combinators import Features
from tagger.features.templates import WORD
from tagger.kernels.features.bags import Tally, run_keys, tally_keys
from tagger.kernels.features.program import ADAPTIVE, HISTORY
from tagger.kernels.hashing import BASE
from tagger.support.arrays import Array, Hashes, Offsets, group_offsets, offsets_of
from tagger.support.errors import TaggerError
from tagger.tasks.documents.cutting import characters_in, cut, words_in
from tagger.text.batch import Batch
from tagger.text.strings import Strings, code_points

LONGEST_DOCUMENT = 10_000_000  # Characters. With n-grams, each takes up to 250 bytes.
_PART = 1 << 17  # Characters at a time, whose arrays then stay in the cache.
_AS_NAMED = Runs("", Cutting())


class _Source(NamedTuple):
    runs: Runs
    units: Strings
    offsets: Offsets  # Each text's units.
    keys: Hashes  # [units, sizes of run]

    def names(self, places: Array) -> Strings:
        firsts, further = np.divmod(places, self.keys.shape[1])
        chars, prefix = self.units.chars, code_points(self.runs.prefix)
        starts, ends = self.units.starts[firsts], self.units.ends[firsts + further + self.runs.shortest - 1]
        pieces = Strings(
            np.concatenate([prefix, chars[: ends.max(initial=0)]]),
            np.column_stack([np.zeros_like(starts), starts + len(prefix)]).ravel(),
            np.column_stack([np.full_like(ends, len(prefix)), ends + len(prefix)]).ravel(),
        ).packed()
        return Strings(pieces.chars, pieces.starts[::2], pieces.ends[1::2])


class Found(NamedTuple):
    """The features of some texts."""

    tally: Tally
    sources: Sequence[_Source]

    def names(self, entries: Array) -> Strings:
        """Spell the feature names of these entries of the tally."""
        places, bases = self.tally.places[entries], offsets_of(source.keys.size for source in self.sources)
        owners = np.searchsorted(bases, places, "right") - 1
        names = joined([each.names(places[owners == n] - bases[n]) for n, each in enumerate(self.sources)])
        return names.take(np.argsort(np.argsort(owners, kind="stable")))


class Extractor:
    def __init__(self, bag: Bag) -> None:
        members = bag.members()
        self._runs = [(runs, _hash(runs.prefix)) for each in members if hasattr(each, "runs") for runs in each.runs()]
        for_tokens = [each for each in members if not hasattr(each, "runs")]
        self._for_tokens = compiled = CompiledFeatures(Features(*for_tokens)) if for_tokens else None
        if not (self._runs or for_tokens):
            raise TaggerError("the feature set gives no features. Add a generator, such as word-ngrams.")
        if compiled and (compiled.inputs or compiled.stages & (ADAPTIVE | HISTORY)):
            raise TaggerError("a document's words have no labels or further columns. Leave out what reads them.")

    def find(self, texts: Sequence[str]) -> Found:
        """Count the features of one text or more."""
        if (size := max(map(len, texts))) > LONGEST_DOCUMENT:
            raise TaggerError(f"a document has {size:,} characters, and the limit is {LONGEST_DOCUMENT:,}. Split it.")
        sources = list(self._sources(texts))
        if len(sources) == 1:
            keys, bounds = sources[0].keys.ravel(), sources[0].offsets[None] * sources[0].keys.shape[1]
        else:
            keys, bases = np.concatenate([s.keys.ravel() for s in sources]), offsets_of(s.keys.size for s in sources)
            bounds = np.array([base + s.offsets * s.keys.shape[1] for base, s in zip(bases, sources, strict=False)])
        room = len(keys)
        longest = room if len(texts) == 1 else np.diff(bounds).sum(axis=0).max()
        offsets = np.empty(len(texts) + 1, np.int64)
        tally = Tally(offsets, np.empty(room, np.uint64), np.empty(room, np.float32), np.empty(room, np.int64))
        tally_keys(keys, bounds, np.empty(8 * longest + 1, np.int64), tally)
        size = offsets[-1]
        return Found(Tally(offsets, tally.keys[:size], tally.counts[:size], tally.places), sources)

    def _sources(self, texts: Sequence[str]) -> Iterator[_Source]:
        cuts = {}
        for runs, prefix in self._runs:
            if runs.cutting not in cuts:
                cuts[runs.cutting] = cut(texts, runs.cutting)
            text = cuts[runs.cutting]
            yield _source(runs, prefix, *(words_in(text) if runs.unit == "word" else characters_in(text, runs.edges)))
        if self._for_tokens:
            yield _source(_AS_NAMED, np.uint64(0), *_token_features(self._for_tokens, texts))


def parts_of(texts: Sequence[str]) -> list[Sequence[str]]:
    groups = group_offsets(offsets_of(np.fromiter(map(len, texts), np.int64, len(texts)) + 1), _PART)
    return [texts[first:end] for first, end in pairwise(groups.tolist())]


def joined(parts: Sequence[Strings]) -> Strings:
    chars, starts, ends = zip(*parts, strict=True)
    bases = np.repeat(offsets_of(map(len, chars))[:-1], list(map(len, starts)))
    return Strings(np.concatenate(chars), np.concatenate(starts) + bases, np.concatenate(ends) + bases)


def _source(runs: Runs, prefix: np.uint64, units: Strings, offsets: Offsets) -> _Source:
    keys = np.empty((units.size, runs.length - runs.shortest + 1), np.uint64)
    run_keys(*units, offsets, prefix, runs.shortest, keys)
    return _Source(runs, units, offsets, keys)


def _token_features(compiled: CompiledFeatures, texts: Sequence[str]) -> tuple[Strings, Offsets]:
    """Compute the token features of texts, taking each text as one sentence."""
    marked, firsts = words_in(cut(texts, Cutting()))
    words, sentences = marked.take(marked.ends > marked.starts), firsts - np.arange(len(firsts))
    if not words.size:
        return words, sentences
    filled = np.unique(sentences)
    batch = Batch(words, filled, np.arange(len(filled)), {WORD: words})
    index = FeatureIndex(compiled, batch, LabelSet(("",)), np.zeros(words.size, np.int32))
    return index.names(np.arange(len(index))).take(index.events.features), index.events.offsets[sentences]


def _hash(text: str) -> np.uint64:
    """Hash a string as the kernels' `hash_of` does."""
    return np.uint64(sum((ord(char) + 1) * int(BASE) ** power for power, char in enumerate(text[::-1])) % 2**64)
