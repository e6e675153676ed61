"""One thread's working memory: a lexicon that lasts from batch to batch, and the arrays that hold a batch."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import pairwise

import numpy as np

from tagger.engine.compiler import CompiledFeatures
from tagger.engine.lexicon import Lexicon
from tagger.engine.phrases import Matcher
from tagger.features.custom import blaming_the_generator
from tagger.features.templates import WORD, Derived, Matches
from tagger.kernels.features.program import BLOCK, OUTCOMES, PLACE, WORDS, Layout, Scratch
from tagger.kernels.hashing import new_table
from tagger.support.errors import TaggerError
from tagger.text.batch import Batch
from tagger.text.strings import Strings

MAX_FEATURES_PER_TEMPLATE = 1 << 18  # For one token.


class Workspace:
    """Takes batches of up to `tokens` tokens. It has room for `words` distinct strings."""

    def __init__(self, compiled: CompiledFeatures, outcomes: Sequence[str], tokens: int, words: int) -> None:
        self._compiled = compiled
        further = list(compiled.columns.items())[OUTCOMES + 1 :]
        self._further = [(number, _producer(column, compiled)) for column, number in further]
        self.lexicon = Lexicon(compiled, len(compiled.edges) + len(outcomes) + words)
        links = len(compiled.program.links)
        self.layout = Layout(
            np.zeros((len(compiled.columns), max(tokens, len(outcomes))), np.uint32),
            np.zeros((tokens, 2), np.int32),
            np.zeros((links, tokens), np.int32),
            new_table(PLACE, tokens if links else 0),
        )
        self.scratch = self._new_scratch(1)
        self._fit_scratch()
        self._outcomes = Strings.of(outcomes)
        self.lexicon.add(OUTCOMES, self._outcomes, self.layout.entries)
        self.outcome_entries = self.layout.entries[OUTCOMES, : len(outcomes)].copy()

    def forget(self) -> None:
        self.lexicon.forget()
        self.lexicon.add(OUTCOMES, self._outcomes, self.layout.entries)

    def load(self, batch: Batch) -> None:
        """Give each token of the batch its entry in every column."""
        self.lexicon.add(WORDS, batch.words, self.layout.entries)
        for number, strings_for in self._further:
            self.lexicon.add(number, strings_for(batch), self.layout.entries)
        if self.lexicon.has_lists:
            self._fit_scratch()

    def _fit_scratch(self) -> None:
        program = self._compiled.program
        choices = self.lexicon.entries.most_values[program.slots["attribute"]].astype(float)
        most = np.multiply.reduceat(choices, program.templates["first_slot"]).max()
        if most > MAX_FEATURES_PER_TEMPLATE:
            raise TaggerError(f"a generator gives one token over {MAX_FEATURES_PER_TEMPLATE:,} features, the limit")
        if (most + 1) * BLOCK > len(self.scratch.items):
            self.scratch = self._new_scratch(int(most))

    def _new_scratch(self, features_per_item: int) -> Scratch:
        size = (features_per_item + 1) * BLOCK  # One template's features, after those that still wait.
        entries = np.zeros((len(self._compiled.program.token_refs), BLOCK), np.uint32)
        items, keys, alive = np.zeros(size, np.uint32), np.zeros(size, np.uint64), np.zeros(size, np.uint32)
        return Scratch(np.zeros(BLOCK, np.uint32), entries, items, keys, alive)


def _producer(column: str | Derived | Matches, compiled: CompiledFeatures) -> Callable[[Batch], Strings]:
    if isinstance(column, Matches):
        return Matcher(column, compiled).marks
    return partial(_derive, column) if isinstance(column, Derived) else partial(_input, column)


def _input(name: str, batch: Batch) -> Strings:
    if name == WORD:
        return batch.words
    if name not in batch.columns:
        raise TaggerError(
            f"the features need the input column {name!r} beside the words. In Python pass {name}=...; "
            f"for a file, name it with --columns word,{name}; or run a model that predicts it first"
        )
    return batch.columns[name]


def _derive(column: Derived, batch: Batch) -> Strings:
    inputs = [_input(name, batch).tolist() for name in (WORD, *column.inputs)]
    values: list[str] = []
    with blaming_the_generator():
        for start, end in pairwise(batch.sentence_offsets.tolist()):
            if start < end:
                values += column.function(*(strings[start:end] for strings in inputs))
            if len(values) != end:
                raise TaggerError(f"{column.function} must give one result for each token of the sentence")
    return Strings.of(values)
