"""Prodigy's tasks: JSON Lines of a text, its tokens, its spans and the annotator's answer."""

from tagger.corpora.formats.doccano import read, span_writer, texts_in, utf8
from tagger.corpora.formats.jsonl import read_records
from tagger.corpora.records.objects import LIKELY, line_of, shows
from tagger.corpora.registry import Format
from tagger.corpora.source import Source
from tagger.corpora.writers.passage import Passage
from tagger.corpora.writers.writer import each


def likeness(source: Source) -> int:
    return (LIKELY + 2) * shows(source, rb'"text"\s*:', rb'"(answer|_input_hash|token_start|ws)"\s*:')


def write(passage: Passage) -> bytes:
    lines = []
    for marked, others in texts_in(passage, "prodigy", tokens=True):
        text = marked.text
        tokens = [
            {"text": text[start:end], "start": start, "end": end, "id": number, "ws": text[end : end + 1].isspace()}
            for number, (start, end) in enumerate(marked.tokens)
        ]
        opens, closes = ({token[edge]: token["id"] for token in tokens} for edge in ("start", "end"))
        spans = [
            {"start": start, "end": end, "token_start": opens[start], "token_end": closes[end], "label": label}
            for start, end, label, *_ in marked.marks
        ]
        verdict = {} if passage.is_draft else {"answer": "accept"}
        answer = {"spans": spans, **verdict} if passage.layers else {}
        lines.append(
            line_of({"text": text, **answer, "tokens": tokens, "sentence_starts": marked.sentence_starts, **others})
        )
    return utf8(lines)


FORMAT = Format(
    "prodigy", likeness, read, span_writer("prodigy", each(write)), options=["text"], read_records=read_records
)
