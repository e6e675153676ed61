"""Parses each sentence of a stream, in flat memory."""

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import chain, pairwise
from typing import TypeAlias

import numpy as np

from tagger.corpora import Corpus
from tagger.corpora.corpus import batch_of
from tagger.corpora.registry import Options, formats, refuse_options
from tagger.corpora.source import Location, Source
from tagger.streaming.opening import Opened, open_inputs
from tagger.streaming.records import tokens_of
from tagger.streaming.text import TEXT_FORMATS, TextReader
from tagger.support.errors import TaggerError
from tagger.support.ordering import results_in_order
from tagger.support.threads import default_threads
from tagger.tasks.trees.decoder import Parse
from tagger.tasks.trees.model import BATCH_TOKENS, Parser, check_count
from tagger.text.batch import Batch

Writer: TypeAlias = Callable[[Sequence[Parse]], str]


def parse_stream(
    parser: Parser,
    locations: Iterable[Location],
    *,
    nbest: int | None = None,
    to: str | None = None,
    format: str | None = None,
    encoding: str = "utf-8",
    columns: str | None = None,
    text: str | None = None,
    threads: int | None = None,
    **others: object,
) -> Iterator[bytes]:
    """A line for each sentence. With `nbest`, a line for each of its trees, and then an empty one."""
    refuse_options(others, "the task parse")
    if to not in (None, "jsonl"):
        raise TaggerError(f"trees cannot be written as {to}. Leave out --to for brackets, or choose --to jsonl.")
    k = 1 if nbest is None else nbest
    check_count(k)
    writer = _as_jsonl if to else _as_tree if nbest is None else _as_list
    options = Options(columns, text=text)
    inputs = open_inputs(locations, format, False, encoding, options)
    batches = chain.from_iterable(_batches(parser, each, options) for each in inputs)
    parts = (part for batch in batches for part in _by_sentence(batch).split(BATCH_TOKENS))
    return results_in_order(
        (partial(_written, parser, k, writer, part) for part in parts), threads or default_threads()
    )


def _batches(parser: Parser, opened: Opened, options: Options) -> Iterator[Batch]:
    if isinstance(opened.content, Corpus):
        yield batch_of(opened.content)
    elif not isinstance(opened.content, Source):
        yield from (tokens_of(parser.tagger.cutter, records).batch for records in opened.content)
    elif opened.format in TEXT_FORMATS:
        reader = TextReader(opened.name, opened.format, False, parser.tagger.cutter)
        yield from (passage().batch for passage in reader.passages(opened.content.texts()))
    elif stream := formats()[opened.format].stream:
        yield from (batch_of(piece.corpus) for piece in stream(opened.content, options))


def _by_sentence(batch: Batch) -> Batch:
    return batch._replace(document_offsets=np.arange(len(batch.sentence_offsets)))


def _written(parser: Parser, k: int, writer: Writer, batch: Batch) -> bytes:
    words = batch.words.tolist()
    sentences = [words[start:end] for start, end in pairwise(batch.sentence_offsets.tolist())]
    return "".join(map(writer, parser.nbest_many(sentences, k, threads=1))).encode(errors="replace")


def _as_tree(parses: Sequence[Parse]) -> str:
    return f"{parses[0].tree}\n" if parses[0].tree.children else "\n"  # Lines in and out stay in step.


def _as_list(parses: Sequence[Parse]) -> str:
    return "".join(f"{score:.4f}\t{tree}\n" for tree, score in parses) + "\n"


def _as_jsonl(parses: Sequence[Parse]) -> str:
    listed = [{"tree": str(tree), "score": round(score, 4)} for tree, score in parses]
    return json.dumps({"tokens": parses[0].tree.words, "parses": listed}, ensure_ascii=False) + "\n"
