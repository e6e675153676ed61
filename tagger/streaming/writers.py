"""Tagged passages as conll, opennlp or word_tag, and the choice among all writers."""

import re
from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple

import numpy as np

from tagger.corpora import Column
from tagger.corpora.formats.opennlp import END, MARKUP
from tagger.corpora.tasks import SPAN_TASKS, TOKENIZE
from tagger.errors import TaggerError
from tagger.model import Model
from tagger.streaming.jsonl import write_jsonl
from tagger.streaming.passage import Layer, Passage
from tagger.streaming.segments import write_sentences, write_tokens
from tagger.streaming.weaving import gaps, weave

_MAYBE_MARKUP = re.compile("<(START|END>|start:)")


def write_conll(passage: Passage, layers: Sequence[Layer]) -> bytes:
    words, records = passage.batch.words, passage.records
    sentence_ends = np.unique(passage.batch.sentence_offsets)[1:]
    line_ends = np.concatenate([sentence_ends, sentence_ends, records[1:][records[1:] == records[:-1]]])
    columns = [_spelled(layer.labels, "\t".__add__) for layer in layers]
    return weave(words, gaps(words.size, "\n", line_ends), after=columns)


def write_word_tag(passage: Passage, layers: Sequence[Layer]) -> bytes:
    return weave(passage.batch.words, _spaces(passage), after=[_spelled(layers[-1].labels, "_".__add__)])


def write_opennlp(passage: Passage, layers: Sequence[Layer]) -> bytes:
    _refuse_markup(passage)
    words, spans = passage.batch.words, layers[-1].spans
    opens, closes = np.zeros((2, words.size), np.int32)
    opens[spans.starts], closes[spans.ends - 1] = 1 + spans.type_ids, 1
    marks = ["", *(f"<START{':' * bool(kind)}{kind}> " for kind in spans.types)]
    return weave(words, _spaces(passage), [Column(marks, opens)], [Column(["", f" {END}"], closes)])


def _spelled(labels: Column, spell: Callable[[str], str]) -> Column:
    return Column(list(map(spell, labels.vocabulary)), labels.ids)


def _spaces(passage: Passage) -> Column:
    """A record a line, with spaces between its words."""
    closed = passage.records[1 : len(passage.records) - passage.is_open]
    return gaps(passage.batch.words.size, " ", np.append(closed, passage.breaks), last=" ")


def _refuse_markup(passage: Passage) -> None:
    if passage.text is None or _MAYBE_MARKUP.search(passage.text):
        chars, starts, _ = words = passage.batch.words
        brackets = np.flatnonzero(chars == ord("<"))
        suspects = np.flatnonzero(np.searchsorted(brackets, starts) < np.searchsorted(brackets, words.ends))
        for token, word in zip(suspects.tolist(), words.take(suspects).tolist(), strict=True):
            if MARKUP.search(word):
                raise TaggerError(
                    f"{passage.place(token)}: the token {word!r:.80} would be read back as a mark of the opennlp "
                    "format. Remove it, or choose --to conll or jsonl."
                )


class Writer(NamedTuple):
    name: str
    write: Callable[[Passage, Sequence[Layer]], bytes]
    is_inline: bool = False  # Spaces part its words, and it has room for one model's labels.
    not_in_label: str = r"[\t\n]"
    shows_confidence: bool = False


WRITERS = {
    writer.name: writer
    for writer in (
        Writer("conll", write_conll),
        Writer("opennlp", write_opennlp, is_inline=True, not_in_label=r"[:>\s]"),
        Writer("jsonl", write_jsonl, not_in_label=r"\0", shows_confidence=True),
        Writer("word_tag", write_word_tag, is_inline=True, not_in_label=r"[_\s]"),
    )
}


def choose_writer(name: str | None, models: Sequence[Model], scheme: str | None) -> Writer:
    """By default, labels go inline where that can show them all, and else in columns."""
    if name is None:
        inline = WRITERS["opennlp" if models[-1].task in SPAN_TASKS else "word_tag"]
        return WRITERS["conll"] if len(models) > 1 or _objection(inline, models, scheme) else inline
    if name not in WRITERS:
        raise TaggerError(f"cannot write this input as {name!r}. Choose --to from {', '.join(WRITERS)}.")
    if objection := _objection(WRITERS[name], models, scheme):
        raise TaggerError(f"the {name} format {objection}. Choose another --to, such as conll or jsonl.")
    return WRITERS[name]


def unlabelled_writer(name: str | None, tasks: Collection[str]) -> Writer:
    """For models that only cut text."""
    if name is None:
        return Writer("tokens", write_tokens) if TOKENIZE in tasks else Writer("sentences", write_sentences)
    if name not in ("conll", "jsonl"):
        raise TaggerError(
            f"these models give no labels to write as {name!r}. Leave out --to, or choose conll or jsonl."
        )
    return WRITERS[name]


def _objection(writer: Writer, models: Sequence[Model], scheme: str | None) -> str | None:
    *earlier, last = models
    if writer.name == "opennlp" and last.task not in SPAN_TASKS:
        return "holds spans, not tags"
    if writer.name == "opennlp" and scheme:
        return "has no label scheme"
    if writer.is_inline and any(model.task not in last.inputs for model in earlier):
        return "has room for the labels of one model"
    labels = (label for model in ([last] if writer.is_inline else models) for label in model.labels)
    odd = next(filter(re.compile(writer.not_in_label).search, labels), None)
    return odd and f"cannot hold the label {odd!r}"
