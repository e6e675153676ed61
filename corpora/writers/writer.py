"""A format's one writer, which serves `convert` and `tag` alike, and what it cannot hold."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

from tagger.corpora.column import Column
from tagger.corpora.faults import refuse
from tagger.corpora.tasks import SPAN_TASKS, WORD_TASKS
from tagger.corpora.writers.passage import Passage
from tagger.support.errors import TaggerError

NOT_A_FIELD = r"[\t\n\r\0\ud800-\udfff]|\A(?: |\Z)| \Z"  # Between tabs.
NOT_A_WORD = NOT_A_FIELD + "| "  # Between spaces.


@dataclass(frozen=True)
class Writer:
    name: str
    write: Callable[[Iterable[Passage]], Iterator[bytes]]  # Gives UTF-8.
    not_in_word: str = NOT_A_FIELD
    not_in_label: str = NOT_A_FIELD
    not_in_span_label: str | None = None  # If other than `not_in_label`.
    not_in_word_label: str | None = None  # The same, for features and lemmas.
    spans_only: bool = False  # Whether it marks spans in some other way than by labels, and so has no schemes.
    needs_labels: bool = False
    one_layer: bool = False  # Whether it has room for only one model's labels.
    holds_input: Callable[[str], bool] = lambda name: False  # Whether it has room for an input column.
    shows_confidence: bool = False
    is_serial: bool = False  # Whether what it writes for a passage depends on those before, as numbering does.
    slot: Callable[[str, Sequence[str]], object] | None = None  # Where a task's labels go, if it has fixed fields.

    def objection(self, layers: Sequence[tuple[str, Sequence[str]]], scheme: str | None) -> str | None:
        """Why it cannot write layers of these tasks and labels, if it cannot."""
        if not layers:
            return "needs labels, and there are none" if self.needs_labels else None
        if self.spans_only and layers[-1][0] not in SPAN_TASKS:
            return "holds spans, not tags"
        if self.spans_only and scheme:
            return "has no label scheme"
        if self.one_layer and len(layers) > 1:
            return "has room for the labels of one model"
        if self.slot and len({self.slot(*layer) for layer in layers}) < len(layers):
            return "has one field for two of these models"
        odd = (label for task, labels in layers for label in filter(re.compile(self._pattern(task)).search, labels))
        return next((f"cannot hold the label {label!r}" for label in odd), None)

    def checked(self, passage: Passage) -> Passage:
        """The passage, unless it has a word or label that could not be read back."""
        if isinstance(passage.words, Column):  # Words cut from text have no space in them.
            refuse(passage, passage.words, self.not_in_word, self.name)
        for column in passage.inputs.values():
            refuse(passage, column, self.not_in_word, self.name)
        for task, labels, _ in passage.layers if passage.is_whole else ():
            refuse(passage, labels, self._pattern(task), self.name)
        for labels in passage.inner:
            refuse(passage, labels, self._pattern(passage.layers[-1].task), self.name)
        return passage

    def refusal(self, objection: str) -> TaggerError:
        return TaggerError(f"the {self.name} format {objection}. Choose another --to, such as conll or jsonl.")

    def _pattern(self, task: str) -> str:
        if task in WORD_TASKS and self.not_in_word_label:
            return self.not_in_word_label
        return (task in SPAN_TASKS and self.not_in_span_label) or self.not_in_label


def each(write: Callable[[Passage], bytes]) -> Callable[[Iterable[Passage]], Iterator[bytes]]:
    """Make the `write` of a format in which passages simply follow each other."""
    return partial(map, write)
