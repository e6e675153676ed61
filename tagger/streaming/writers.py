"""Tagged passages as conll, conllu, opennlp or word_tag, and the choice among all writers."""

import re
from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple

import numpy as np

from tagger.corpora import Column, Prediction
from tagger.corpora.formats import conllu
from tagger.corpora.formats.opennlp import END, MARKUP
from tagger.corpora.refusals import NOT_A_WORD
from tagger.corpora.tasks import SPAN_TASKS, TOKENIZE
from tagger.errors import TaggerError
from tagger.model import Model
from tagger.streaming.jsonl import write_jsonl
from tagger.streaming.passage import Layer, Passage
from tagger.streaming.segments import write_sentences, write_tokens
from tagger.streaming.weaving import gaps, repeated, weave

_MAYBE_MARKUP = re.compile("<(START|END>|start:)")


def write_conll(passage: Passage, layers: Sequence[Layer]) -> bytes:
    words, records = passage.batch.words, passage.records
    sentence_ends = np.unique(passage.batch.sentence_offsets)[1:]
    line_ends = np.concatenate([sentence_ends, sentence_ends, records[1:][records[1:] == records[:-1]]])
    columns = [_spelled(layer.labels, "\t".__add__) for layer in layers]
    return weave(words, gaps(words.size, "\n", line_ends), after=columns)


def write_conllu(passage: Passage, layers: Sequence[Layer]) -> bytes:
    words, sentences = passage.batch.words, np.unique(passage.batch.sentence_offsets)
    places = (np.arange(words.size) - np.repeat(sentences[:-1], np.diff(sentences))).astype(np.int32)
    ids = Column([f"{place + 1}\t" for place in range(places.max(initial=0) + 1)], places)
    opens, touches = np.zeros(words.size + 1, np.int32), np.zeros(words.size, np.int32)
    if passage.text is None:
        opens[passage.breaks] = 1
    else:
        opens[passage.batch.sentence_offsets[passage.batch.document_offsets]] = 1
        touches[:-1] = words.ends[:-1] == words.starts[1:]
    blank, misc = repeated("_", words.size), Column(["_", "SpaceAfter=No"], touches)
    predictions = (Prediction(layer.labels, layer.model.task) for layer in layers)
    fields = {conllu.MISC: misc} | conllu.fields_of(predictions, lambda: misc)
    columns = [_spelled(fields.get(at, blank), "\t".__add__) for at in range(conllu.FORM + 1, conllu.WIDTH)]
    marks = Column(["", "# newdoc\n"], opens[:-1])
    return weave(words, gaps(words.size, "\n", sentences[1:].repeat(2)), [marks, ids], columns)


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
    not_in_word: str = r"[\t\n\r]"
    shows_confidence: bool = False


WRITERS = {
    writer.name: writer
    for writer in (
        Writer("conll", write_conll),
        Writer("tsv", write_conll),
        Writer("conllu", write_conllu, not_in_label=r"[\t\n]|\A_\Z|\A[BI]-.*\|"),
        Writer("opennlp", write_opennlp, is_inline=True, not_in_label=r"[:>\s]", not_in_word=NOT_A_WORD),
        Writer("jsonl", write_jsonl, not_in_label=r"\0", not_in_word="", shows_confidence=True),
        Writer("word_tag", write_word_tag, is_inline=True, not_in_label=r"[_\s]", not_in_word=NOT_A_WORD),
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
    if name not in ("conll", "tsv", "conllu", "jsonl"):
        raise TaggerError(
            f"these models give no labels to write as {name!r}. Leave out --to, or choose conll, conllu or jsonl."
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
    if writer.name == "conllu" and len(set(map(_conllu_place, models))) < len(models):
        return "has one field for two of these models"
    labels = (label for model in ([last] if writer.is_inline else models) for label in model.labels)
    odd = next(filter(re.compile(writer.not_in_label).search, labels), None)
    return odd and f"cannot hold the label {odd!r}"


def _conllu_place(model: Model) -> str | int:
    return conllu.MISC_KEYS.get(model.task) or conllu.field_for(Column.of(model.labels))
