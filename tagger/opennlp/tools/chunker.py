"""ChunkerME and its kin."""

from collections.abc import Iterator
from functools import partial

from tagger.corpora import Corpus
from tagger.corpora.source import Location
from tagger.opennlp.components import CHUNKER
from tagger.opennlp.container import Container
from tagger.opennlp.tools import reports
from tagger.opennlp.tools.data_files import corpus_of, data_text
from tagger.opennlp.tools.data_tools import DataTools
from tagger.opennlp.tools.flags import Flags
from tagger.opennlp.tools.models import load_model
from tagger.opennlp.tools.streams import answers, join_marked, join_paragraphs, split_tagged_lines
from tagger.opennlp.tools.tool import Converter, Filter, Form
from tagger.tasks.tokens.model import Model


def chunk(location: Location, path: str) -> Iterator[bytes]:
    return answers(partial(_bracketed, load_model(path, CHUNKER, Model)), location)


def _bracketed(model: Model, text: str) -> bytes:
    items, batch = split_tagged_lines(text)
    lines = batch.sentence_offsets
    spans = model.linear.spans_in(model.linear.label(batch, threads=1), lines)
    marked = join_marked(items, lines, spans, [f"[{name} " for name in spans.types], " ]", "]")
    return (b" " + marked.replace(b"\n", b"\n "))[:-1]  # Every line opens with a space.


def _read(flags: Flags) -> Corpus:
    return corpus_of(data_text(flags), flags, "conll", "chunk", columns="word,pos,label")


def _train(corpus: Corpus, flags: Flags) -> Container:
    from tagger.opennlp.tagger_training import train_chunker

    return train_chunker(corpus, flags.params(), flags["lang"])


def _report(result: reports.Result, flags: Flags) -> list[str]:
    return reports.span_report(result, flags.switch("detailedF", True))


def _written(corpus: Corpus, flags: Flags) -> bytes:
    assert corpus.labels is not None
    fields = [column.map(" ".__add__) for column in (corpus.columns["pos"], corpus.labels)]
    return join_paragraphs(corpus.words, corpus.sentence_offsets, fields)


_DATA_TOOLS = DataTools(CHUNKER, {"opennlp": Form(_read)}, _train, "", _report, "[-detailedF true|false]")
TOOLS = [
    Filter("ChunkerME", "model", chunk),
    *_DATA_TOOLS.named("ChunkerTrainerME", "ChunkerEvaluator", "ChunkerCrossValidator"),
    Converter("ChunkerConverter", _DATA_TOOLS.forms, _written),
]
