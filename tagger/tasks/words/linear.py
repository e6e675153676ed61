"""From a batch with parts of speech to each word's morphological features, or its lemma."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from tagger.corpora import Column
from tagger.engine.decode_options import DecodeOptions
from tagger.engine.linear import LinearModel
from tagger.support.arrays import Array, Hashes, Ids
from tagger.support.threads import map_in_threads
from tagger.tasks.words.choices import Choices, tags_of
from tagger.tasks.words.edits import CASINGS, Edit
from tagger.text.batch import Batch
from tagger.text.strings import Strings

KNOWN_LEMMA = 6.0  # What an edit's score gains if it gives a lemma that training saw with this tag,
OTHER_LEMMA = 3.0  # or only with another.
_ODD = np.uint64(0x9E3779B97F4A7C15)


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class CompositeModel(LinearModel):
    """A linear model whose outcomes are parts of labels, such as Case=Nom. It chooses among the labels of a tag."""

    choices: Choices

    @property
    def labels(self) -> list[str]:
        return list(self.choices.labels.vocabulary)

    def label(self, batch: Batch, *, threshold: float = 0, bias: float = 0, threads: int | None = None) -> Column:
        DecodeOptions.of(self.label_set, threshold, bias)
        best = map_in_threads(self._best, self.parts(batch), threads)
        return Column.compact(self.choices.labels.vocabulary, np.concatenate([np.empty(0, np.int32), *best]))

    def _best(self, batch: Batch) -> Ids:
        best = np.zeros(batch.words.size, np.int32)
        for tokens, labels, scores in self.choices.scores(self, batch):
            best[tokens] = labels[scores.argmax(axis=1)]
        return best

    def __reduce__(self) -> tuple[type, tuple[type], dict[str, object]]:  # type: ignore[override]
        return object.__new__, (type(self),), {name: getattr(self, name) for name in self.__dataclass_fields__}  # type: ignore[return-value]


class Dictionary(NamedTuple):
    """What training saw of words and lemmas, by hash alone."""

    words: Hashes  # Sorted `pair_keys` of words and tags,
    edit_ids: Array  # and the place in `edits` of the one that gives the commonest lemma of each.
    edits: list[str]
    lemmas: Hashes  # Sorted keys of the lemmas, each alone and with its tags.
    is_turkic: bool


def pair_keys(words: Strings, tags: Hashes) -> Hashes:
    return words.keys() + _ODD * tags


def places_in(table: Hashes, keys: Hashes) -> Array:
    """Where each key is in a sorted table, or -1."""
    places = table.searchsorted(keys).clip(max=len(table) - 1)
    return np.where(table[places] == keys, places, -1)


def lone_words(words: Strings, tags: Strings) -> Batch:
    each = np.arange(words.size + 1)
    return Batch(words, each, each, {"pos": tags})


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class EditModel(CompositeModel):
    """Gives a known word and tag their commonest lemma, and any other the result of the best edit."""

    dictionary: Dictionary

    @property
    def labels(self) -> list[str]:
        return []  # Any string may be a lemma.

    @cached_property
    def edits(self) -> dict[str, Edit]:
        return {text: Edit.parse(text) for text in (*self.dictionary.edits, *self.choices.labels.vocabulary)}

    def label(self, batch: Batch, *, threshold: float = 0, bias: float = 0, threads: int | None = None) -> Column:
        DecodeOptions.of(self.label_set, threshold, bias)
        _, firsts, ids = np.unique(pair_keys(batch.words, tags_of(batch).keys()), True, True)
        pairs = lone_words(batch.words.take(firsts).packed(), tags_of(batch).take(firsts).packed()).composed()
        words, lemmas = pairs.words.tolist(), [""] * len(firsts)
        known, tags, edits = self.dictionary, tags_of(pairs), self.edits
        places = places_in(known.words, pair_keys(pairs.words, tags.keys()))
        seen, new = np.flatnonzero(places >= 0), np.flatnonzero(places < 0)
        for at, edit in zip(seen.tolist(), known.edit_ids[places[seen]].tolist(), strict=True):
            lemmas[at] = edits[known.edits[edit]].apply(words[at], known.is_turkic)
        guesses = map_in_threads(self._guesses, self.parts(lone_words(pairs.words.take(new), tags.take(new))), threads)
        for at, lemma in zip(new.tolist(), (lemma for part in guesses for lemma in part), strict=True):
            lemmas[at] = lemma
        return Column.of(lemmas).take(ids)

    def _guesses(self, batch: Batch) -> list[str]:
        """Only edits so near the best that a known lemma could make up the difference are carried out."""
        known, words, tags = self.dictionary, batch.words.tolist(), tags_of(batch).keys()
        edits = [self.edits[text] for text in self.choices.labels.vocabulary]
        dropped, lengths = np.array([edit.dropped for edit in edits]), batch.words.ends - batch.words.starts
        near = []
        for tokens, labels, scores in self.choices.scores(self, batch):
            scores[dropped[labels] >= lengths[tokens, None]] = -np.inf
            rows, columns = np.nonzero(scores > scores.max(axis=1, keepdims=True) - KNOWN_LEMMA)
            near.append((tokens[rows], labels[columns], scores[rows, columns]))
        owners, labels, scores = map(np.concatenate, zip(*near, strict=True))
        results = [
            edits[e].apply(words[w], known.is_turkic) for w, e in zip(owners.tolist(), labels.tolist(), strict=True)
        ]
        strings = Strings.of(results)
        has_tag = places_in(known.lemmas, pair_keys(strings, tags[owners])) >= 0
        scores += np.where(has_tag, KNOWN_LEMMA, OTHER_LEMMA * (places_in(known.lemmas, strings.keys()) >= 0))
        lemmas, order = list(words), np.lexsort((-scores, owners))
        for best in order[np.unique(owners[order], return_index=True)[1]].tolist():
            lemmas[owners[best]] = results[best]

        # A known word in another case, as at the start of a sentence, keeps its lemma, however irregular.
        lower = CASINGS["lower"][known.is_turkic]
        cased = [at for at, word in enumerate(words) if not word.islower() and lemmas[at] == lower(lemmas[at])]
        places = places_in(known.words, pair_keys(Strings.of([lower(words[at]) for at in cased]), tags[cased]))
        for at, place in zip(cased, places.tolist(), strict=True):
            if place >= 0:
                lemmas[at] = self.edits[known.edits[known.edit_ids[place]]].apply(lower(words[at]), known.is_turkic)
        return lemmas
