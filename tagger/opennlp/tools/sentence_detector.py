"""SentenceDetector and its kin."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from tagger.corpora import Column
from tagger.corpora.source import Location
from tagger.opennlp import sentences
from tagger.opennlp.components import SENTENCE_DETECTOR
from tagger.opennlp.container import Container
from tagger.opennlp.tools import reports
from tagger.opennlp.tools.data_tools import DataTools
from tagger.opennlp.tools.flags import Flags
from tagger.opennlp.tools.models import load_model
from tagger.opennlp.tools.streams import answers, join_paragraphs, lines_of
from tagger.opennlp.tools.tool import Converter, Filter, Form
from tagger.tasks.segments.model import Segmenter
from tagger.tasks.segments.reading import read_segments
from tagger.tasks.segments.segments import Segments
from tagger.text.strings import Strings, code_points


def detect(location: Location, path: str) -> Iterator[bytes]:
    return answers(partial(_a_line_each, load_model(path, SENTENCE_DETECTOR, Segmenter)), location, ending="\n\n")


def _a_line_each(model: Segmenter, text: str) -> bytes:
    chars, starts, ends = lines_of(code_points(text))
    edges = np.flatnonzero(np.diff(starts < ends, prepend=False, append=False))
    if not len(edges):
        return b""
    paragraphs = Strings(chars, starts[edges[::2]], ends[edges[1::2] - 1] + 1)  # Each keeps its last line end.
    _, found, offsets = model.split_many(paragraphs, threads=1)
    return join_paragraphs(found, offsets)


def _read(form: str, flags: Flags) -> Segments:
    size = flags.number("sentencesPerSample", 1, least=1)
    return read_segments(flags["data"], "sentences", format=form, encoding=flags.encoding, sentences_per_text=size)


def _train(samples: Segments, flags: Flags) -> Container:
    marks = flags.get("eosChars", "").replace("<LF>", "\n").replace("<CR>", "\r")
    use_token_end = flags.switch("useTokenEnd", True)
    return sentences.train(samples, flags.params(), flags["lang"], marks, flags.content("abbDict"), use_token_end)


def _written(samples: Segments, flags: Flags) -> bytes:
    _, found, offsets = samples
    lines = Column.of(found.tolist()).map(lambda line: line.replace("\n", "<LF>").replace("\r", "<CR>"))
    return join_paragraphs(lines, offsets)


def _report(result: reports.Result, flags: Flags) -> list[str]:
    return ["Evaluating ... "] * (not result.is_cross_validation) + reports.summary(result)


_DATA_TOOLS = DataTools(
    SENTENCE_DETECTOR,
    {
        "opennlp": Form(partial(_read, "opennlp")),
        "conllu": Form(partial(_read, "conllu"), "-sentencesPerSample number"),
    },
    _train,
    "[-abbDict file] [-eosChars marks] [-useTokenEnd true|false]",
    _report,
)
TOOLS = [
    Filter("SentenceDetector", "model", detect),
    *_DATA_TOOLS.named("SentenceDetectorTrainer", "SentenceDetectorEvaluator", "SentenceDetectorCrossValidator"),
    Converter("SentenceDetectorConverter", _DATA_TOOLS.forms, _written),
]
