"""Unlabelled text in any form that `tagger tag` takes, a stretch at a time."""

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


class Stretch(NamedTuple):
    """Whole documents, with no empty sentence."""

    batch: Batch
    has_text: bool  # Whether the words are slices of the original text.

    def corpus(self) -> Corpus:
        words, sentences, documents, columns = self.batch
        inputs = {name: Column.of(column.tolist()) for name, column in columns.items()}
        return Corpus(Column.of(words.tolist()), None, sentences, documents, inputs)


@dataclass(frozen=True)
class Pool:
    """Unlabelled files, with the options of `tagger tag` that say how to read them. Labels in them are ignored."""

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
        work: Callable[[Stretch], _Result],
        cutter: Cutter,
        task: str | None = None,
        inputs: Sequence[str] = (),
        threads: int | None = None,
    ) -> Iterator[_Result]:
        """The result of `work` for each stretch, in order. A stretch has those of the `inputs` that exist."""
        check_number("threads", threads, 1, MOST_THREADS)

        def job(make_stretch: Callable[[], Stretch]) -> _Result:
            return work(make_stretch())

        jobs = (partial(job, make_stretch) for make_stretch in self._makers(task, cutter, inputs))
        return results_in_order(jobs, threads or default_threads())

    def stretches(self, cutter: Cutter, task: str | None, inputs: Sequence[str]) -> Iterator[Stretch]:
        return (make_stretch() for make_stretch in self._makers(task, cutter, inputs))

    def _makers(self, task: str | None, cutter: Cutter, inputs: Sequence[str]) -> Iterator[Callable[[], Stretch]]:
        """Reading is done in turn, but cutting into tokens is left to these, which any thread may call."""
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


def _of_text(make_passage: Callable[[], Untagged]) -> Stretch:
    words, sentences, documents, _ = make_passage().batch
    filled = np.unique(sentences)
    return Stretch(Batch(words, filled, np.unique(np.searchsorted(filled, sentences[documents])), {}), True)


def _of_corpus(corpus: Corpus, cutter: Cutter, inputs: Sequence[str]) -> Stretch:
    corpus = recut(corpus, cutter) if has_raw_text(corpus) and not cutter.is_plain else corpus
    batch, texts = batch_of(corpus, tuple(inputs)), corpus.texts
    if texts is None:
        return Stretch(batch, False)
    bases = np.repeat(offsets_of(map(len, texts.strings))[:-1], np.diff(texts.token_offsets))
    words = Strings(code_points("".join(texts.strings)), bases + texts.starts, bases + texts.ends)
    return Stretch(batch._replace(words=words), True)
