"""spaCy's training data: JSON pairs of a text and its entities, and the Docs of a .spacy file."""

import json
import re
import zlib
from collections.abc import Iterator
from dataclasses import replace
from itertools import count
from typing import Any

from tagger.corpora import faults
from tagger.corpora.column import Column
from tagger.corpora.corpus import Corpus
from tagger.corpora.formats import doccano
from tagger.corpora.formats.jsonl import text_records
from tagger.corpora.records.objects import HEAD_BYTES, LIKELY, NOT_BETWEEN, Place, not_json
from tagger.corpora.registry import Format, Options
from tagger.corpora.source import DOCBIN, Source
from tagger.corpora.standoff.conversion import corpus_of_texts
from tagger.corpora.standoff.marks import AnnotatedText, CharSpan
from tagger.corpora.standoff.offsets import CHARACTERS
from tagger.corpora.tasks import UNKNOWN
from tagger.support.errors import TaggerError, needing

_PAIR = rb'\[\s*"(?:[^"\\]++|\\.)*+(?:"\s*,\s*\{\s*"|\\?\Z)'  # The head may end within a long text.
_LIST = rb"\[\s*(?:null\s*,\s*)*+"
_STRAY_LINE = rb"(?:(?:```|//).*\n\s*)?"  # Which is then a JSON error.
PAIRS = re.compile(rb'\s*%b(?:(?:\{[^{}]*?"annotations"\s*:\s*)?%b)?%b' % (_STRAY_LINE, _LIST, _PAIR))


def likeness(source: Source) -> int:
    return (LIKELY + 5) * bool(source.binary == DOCBIN or PAIRS.match(source.head[:HEAD_BYTES]))


def read(source: Source, options: Options) -> tuple[Corpus, str]:
    if source.binary == DOCBIN:
        return read_docs(source, options)
    if options.label:
        raise TaggerError(f"{source.name}: --label does not apply to pairs of a text and its entities. Drop it.")
    return doccano.read_rows(source.name, pairs(source), replace(options, offsets=options.offsets or CHARACTERS))


def pairs(source: Source) -> Iterator[tuple[Place, dict[str, Any]]]:
    """Read (text, spans) pairs from a JSON array, from one under "annotations", or one a line."""
    text, decode, at, line, items = "".join(source.texts()), json.JSONDecoder().raw_decode, 0, 1, count(1)
    while opening := NOT_BETWEEN.search(text, at):
        start = opening.start()
        place = Place(source.name, line := line + text.count("\n", at, start))
        try:
            value, at = decode(text, start)
        except (RecursionError, ValueError) as error:
            raise not_json(place, error, text, start) from None
        line += text.count("\n", start, at)
        value = place.expect(value.get("annotations") if isinstance(value, dict) else value, list, "the list of pairs")
        for pair in [value] if value and isinstance(value[0], str) else value:
            place = place._replace(item=next(items))
            with faults.skipping():
                match pair:
                    case [str(own), {"entities": list(entities)}]:
                        yield place, {**pair[1], "text": own, "entities": entities}
                    case None:  # A text that the annotator passed over.
                        pass
                    case _:
                        raise TaggerError(f'{place}: expected [text, {{"entities": [...]}}], not {pair!r:.60}.')


def docs_in(source: Source) -> list[Any]:
    from tagger.support.archive import MAX_EXPANSION, most_unpacked

    with needing("spacy"):
        from spacy.tokens import DocBin
        from spacy.vocab import Vocab
    with source.seekable() as file:
        packed = file.read()
    try:
        unpacker, left, rest = zlib.decompressobj(), most_unpacked(len(packed)), packed
        while left >= 0 and (part := unpacker.decompress(rest, 1 << 26)):  # spaCy would unpack any amount.
            left, rest = left - len(part), unpacker.unconsumed_tail
        if left >= 0:
            return list(DocBin().from_bytes(packed).get_docs(Vocab()))
    except (zlib.error, AssertionError, AttributeError, LookupError, TypeError, ValueError):
        raise TaggerError(f"{source.name}: not a whole .spacy file. Save it again with DocBin.to_disk.") from None
    raise TaggerError(f"{source.name}: it unpacks to over 2 GB or {MAX_EXPANSION} times its size, which is the limit.")


def read_docs(source: Source, options: Options) -> tuple[Corpus, str]:
    """The entities, a group of spans that `label` names, or the tags."""
    docs = docs_in(source)
    groups = sorted({name for doc in docs for name, spans in doc.spans.items() if len(spans)})
    tags = [name for name in ("tag", "pos") if any(doc.has_annotation(name.upper()) for doc in docs)]
    choices = ["ents"] * any(doc.ents for doc in docs) + groups
    default = tags if options.task == "pos" else choices or tags
    if options.label not in (None, "ents", *groups, *tags) or (not options.label and default == groups != groups[:1]):
        raise TaggerError(f"{source.name}: choose --label from {', '.join([*choices, *tags]):.300}.")
    key = options.label or next(iter(default), "ents")
    texts = [_marked(doc, key, Place(source.name, number)) for number, doc in enumerate(docs, 1)]
    if key not in tags:
        labelled = key != "ents" or any(doc.has_annotation("ENT_IOB") for doc in docs)
        return corpus_of_texts(source.name, texts, options, labelled=labelled), f"labels from {key}" * labelled
    labels = [getattr(token, f"{key}_") or UNKNOWN for doc in docs for token in doc if token.text.strip()]
    corpus = corpus_of_texts(source.name, texts, replace(options, task=None))
    return replace(corpus, labels=Column.of(labels)), f"labels from {key}"


def _marked(doc: Any, key: str, place: Place) -> AnnotatedText:
    """A Doc's number stands for its line."""
    spans = doc.ents if key == "ents" else doc.spans.get(key, ())
    marks = [CharSpan(span.start_char, span.end_char, span.label_, place, span.text) for span in spans]
    tokens = [(token.idx, token.idx + len(token)) for token in doc]
    firsts = [token.i for token in doc if token.is_sent_start]
    unknown = [tokens[token.i] for token in doc if key == "ents" and not token.ent_iob]
    return AnnotatedText(doc.text, marks, place, [edge for token in tokens for edge in token], firsts, unknown)


def texts_of(source: Source) -> Iterator[tuple[Place, dict[str, Any]]]:
    if source.binary != DOCBIN:
        return pairs(source)
    return ((Place(source.name, number), {"text": doc.text}) for number, doc in enumerate(docs_in(source), 1))


FORMAT = Format("spacy", likeness, read, None, options=["label"], read_records=text_records(texts_of))
