"""Tagged passages as JSON Lines. Each field is woven for all records at once, a record a line, and then dealt out."""

import json
from collections.abc import Sequence

import numpy as np

from tagger.arrays import Array, Offsets
from tagger.batch import strings_of
from tagger.corpora import Column
from tagger.corpora.tasks import SPAN_TASKS
from tagger.streaming.passage import Layer, Passage
from tagger.streaming.weaving import gaps, repeated, weave
from tagger.strings import Strings, code_points

_ESCAPES = {char: json.dumps(chr(char))[1:-1] for char in (*range(32), *b'"\\')}


def write_jsonl(passage: Passage, layers: Sequence[Layer]) -> bytes:
    records, words = passage.records, passage.batch.words
    if passage.text is None:
        words, texts = _spaced_out(words, records)
    else:
        texts = _lines(passage, len(passage.text)) if passage.by_line else _stretches(words, records[:-1], records[1:])
    fields: dict[str, Sequence[bytes | int]] = {'"text": %b': _quoted(texts, np.arange(len(records)))}
    if passage.text is not None:
        fields['"start": %d'] = (passage.start + texts.starts).tolist()
    fields['"tokens": [%b]'] = _quoted(words, records)
    for name, layer in zip(_names(layers), layers, strict=False):
        fields[f'"{name}": [%b]'] = _quoted(strings_of(layer.labels), records)
    if spanned := [layer for layer in layers if layer.model.task in SPAN_TASKS]:
        fields['"spans": [%b]'] = _spans(spanned, words, records, texts.starts)
    template = f"{{{', '.join(fields)}}}\n".encode()
    return b"".join(map(template.__mod__, zip(*fields.values(), strict=True)))


def _names(layers: Sequence[Layer]) -> list[str]:
    """The last model gives the "labels". Earlier ones go by their task: "pos", "ner", "ner2"."""
    tasks = [layer.model.task for layer in layers[:-1]]
    counts = [tasks[: number + 1].count(task) for number, task in enumerate(tasks)]
    return [*(f"{task}{count if count > 1 else ''}" for task, count in zip(tasks, counts, strict=True)), "labels"]


def _stretches(words: Strings, firsts: Offsets, ends: Offsets) -> Strings:
    return Strings(words.chars, words.starts[firsts], words.ends[ends - 1])


def _lines(passage: Passage, length: int) -> Strings:
    chars = passage.batch.words.chars[:length]
    ends = np.append(np.flatnonzero(chars == ord("\n")), length)[: len(passage.records) - 1]
    return Strings(chars, np.append(0, ends + 1)[:-1], ends)


def _spaced_out(words: Strings, records: Offsets) -> tuple[Strings, Strings]:
    """Words that came without a text get one, with a space between each two."""
    chars = code_points(weave(words, repeated(" ", words.size + 1)).decode())
    lengths = words.ends - words.starts
    ends = np.cumsum(lengths + 1)
    spaced = Strings(chars, ends - lengths, ends)
    return spaced, _stretches(spaced, records[:-1], records[1:])


def _quoted(strings: Strings, records: Offsets) -> list[bytes]:
    quotes = [repeated('"', strings.size)]
    return _dealt(strings, records, quotes, quotes)


def _dealt(strings: Strings, records: Offsets, before: Sequence[Column], after: Sequence[Column]) -> list[bytes]:
    return weave(strings, gaps(strings.size, ", ", records[1:]), before, after, _ESCAPES).split(b"\n")[:-1]


def _spans(layers: Sequence[Layer], words: Strings, records: Offsets, text_starts: Offsets) -> list[bytes]:
    found = [layer.spans for layer in layers]
    firsts, ends = np.concatenate([[spans.starts, spans.ends] for spans in found], axis=1)
    order = np.argsort(firsts, kind="stable")
    types = Column.concatenate([Column(spans.types, spans.type_ids) for spans in found]).take(order)
    texts, offsets = _stretches(words, firsts[order], ends[order]), np.searchsorted(firsts[order], records)
    origins = np.repeat(text_starts, np.diff(offsets))
    before = [
        _numbers('{"start": %d, ', texts.starts - origins),
        _numbers('"end": %d, ', texts.ends - origins),
        types.map(lambda kind: f'"label": "{kind.translate(_ESCAPES)}", "text": "'),
    ]
    confidences = np.concatenate([spans.confidences for spans in found if spans.confidences is not None])[order]
    return _dealt(texts, offsets, before, [_numbers('", "confidence": %r}', confidences.round(4))])


def _numbers(template: str, values: Array) -> Column:
    distinct, ids = np.unique(values, return_inverse=True)
    return Column([template % value for value in distinct.tolist()], ids.astype(np.int32))
