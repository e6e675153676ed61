"""Unlabelled text in any form that `tagger tag` takes, a block at a time."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import KW_ONLY, dataclass, replace
from functools import partial
from typing import NamedTuple, TypeAlias, TypeVar

import numpy as np

from tagger.corpora import Column, Corpus
from tagger.corpora.corpus import batch_of
from tagger.corpora.registry import Options, formats
from tagger.corpora.source import Location, Source
from tagger.corpora.standoff.alignment import has_raw_text, recut
from tagger.engine.linear import CONTEXT_TOKENS
from tagger.streaming.opening import open_inputs
from tagger.streaming.records import tokens_of
from tagger.streaming.text import TEXT_FORMATS, TextReader, Untagged
from tagger.support.arrays import Hashes, Offsets, offsets_of
from tagger.support.errors import TaggerError, check_number
from tagger.support.ordering import results_in_order
from tagger.support.threads import MOST_THREADS, default_threads
from tagger.text import Cutter
from tagger.text.batch import Batch
from tagger.text.cutter import stretches
from tagger.text.strings import Strings, code_points

_Result = TypeVar("_Result")


class TextBlock(NamedTuple):
    """A part of a pool that is worked on at once: whole documents, with no empty sentence."""

    batch: Batch
    has_text: bool  # Whether the words are slices of the original text.

    def corpus(self) -> Corpus:
        words, sentences, documents, columns = self.batch
        inputs = {name: Column.of(column.tolist()) for name, column in columns.items()}
        return Corpus(Column.of(words.tolist()), None, sentences, documents, inputs)


@dataclass(frozen=True)
class Pool:
    """Unlabelled text, with the options of `tagger tag` that say how to read it. Labels in it are ignored.

    Args:
        source: A `Corpus`, or one or more files.
        format: The files' format. By default it is detected.
        documents: Whether each line is a tokenised sentence, and an empty line ends a document. By default False.
        encoding: The files' encoding. By default UTF-8.
        columns: The names of a table's columns, such as "word,pos". By default they are detected.
        text: The field that holds a record's text. By default it is found by its name.
        label: The column or field that holds labels, if there are any. By default it is detected.
        label_names: The names of labels that are numbers. By default none.
        overlaps: Which of two overlapping character spans stays. By default as in `read`.
        offsets: What the offsets of character spans count. By default as in `read`.
    """

    source: Corpus | Location | Iterable[Location]
    _: KW_ONLY
    format: str | None = None
    documents: bool = False
    encoding: str = "utf-8"
    columns: str | None = None
    text: str | None = None
    label: str | None = None
    label_names: str | None = None
    overlaps: str | None = None
    offsets: str | None = None

    def map(
        self,
        work: Callable[[TextBlock], _Result],
        cutter: Cutter,
        task: str | None = None,
        inputs: Sequence[str] = (),
        threads: int | None = None,
    ) -> Iterator[_Result]:
        """The result of `work` for each block, in order. A block has those of the `inputs` that exist."""
        check_number("threads", threads, 1, MOST_THREADS)

        def job(make_block: Callable[[], TextBlock]) -> _Result:
            return work(make_block())

        jobs = (partial(job, make_block) for make_block in self._makers(task, cutter, inputs))
        return results_in_order(jobs, threads or default_threads())

    def blocks(self, cutter: Cutter, task: str | None, inputs: Sequence[str]) -> Iterator[TextBlock]:
        """Read the text a block at a time, cut by `cutter`, with those of the `inputs` columns that exist."""
        return (make_block() for make_block in self._makers(task, cutter, inputs))

    def _makers(self, task: str | None, cutter: Cutter, inputs: Sequence[str]) -> Iterator[Callable[[], TextBlock]]:
        """Yield a function that makes each block. Files are read in turn, but any thread may call these to cut
        tokens.
        """
        if isinstance(self.source, Corpus):
            yield partial(_of_corpus, self.source, cutter, inputs)
            return
        options = Options(
            self.columns, self.label, None, self.overlaps, self.label_names, text=self.text, offsets=self.offsets
        )
        for name, format, content, _ in open_inputs(self.source, self.format, self.documents, self.encoding, options):
            if isinstance(content, Corpus):
                yield partial(_of_corpus, content, cutter, inputs)
            elif not isinstance(content, Source):
                yield from (partial(_of_text, partial(tokens_of, cutter, records)) for records in content)
            elif format in TEXT_FORMATS:
                passages = TextReader(name, format, self.documents, cutter).passages(content.texts())
                yield from (partial(_of_text, passage) for passage in passages)
            else:
                stream = formats()[format].stream
                assert stream is not None
                pieces = stream(content, replace(options, task=task, context_tokens=CONTEXT_TOKENS))
                yield from (partial(_of_corpus, piece.corpus, cutter, inputs) for piece in pieces)


Unlabelled: TypeAlias = Pool | Corpus | Location | Iterable[Location]


def as_pool(given: Unlabelled) -> Pool:
    return given if isinstance(given, Pool) else Pool(given)


def need_inputs(batch: Batch, inputs: Sequence[str]) -> None:
    if batch.words.size and (missing := [name for name in inputs if name not in batch.columns]):
        raise TaggerError(
            f"the model needs the input column {missing[0]!r}, which the unlabelled text lacks. Add it with "
            "`tagger tag pos.model -i TEXT --to conll`, or name it with --columns."
        )


def run_keys(batch: Batch, offsets: Offsets) -> Hashes:
    """A key for each run of tokens, whatever its spacing and tokens: an annotation tool may change both."""
    return stretches(batch.composed().words.packed(), offsets).keys()


def _of_text(make_passage: Callable[[], Untagged]) -> TextBlock:
    words, sentences, documents, _ = make_passage().batch
    filled = np.unique(sentences)
    return TextBlock(Batch(words, filled, np.unique(np.searchsorted(filled, sentences[documents])), {}), True)


def _of_corpus(corpus: Corpus, cutter: Cutter, inputs: Sequence[str]) -> TextBlock:
    corpus = recut(corpus, cutter) if has_raw_text(corpus) and not cutter.is_plain else corpus
    batch, texts = batch_of(corpus, tuple(inputs)), corpus.texts
    if texts is None:
        return TextBlock(batch, False)
    bases = np.repeat(offsets_of(map(len, texts.strings))[:-1], np.diff(texts.token_offsets))
    words = Strings(code_points("".join(texts.strings)), bases + texts.starts, bases + texts.ends)
    return TextBlock(batch._replace(words=words), True)
