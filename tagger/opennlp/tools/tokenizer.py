"""TokenizerME and its kin, and SimpleTokenizer."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from tagger.corpora import Column
from tagger.corpora.source import Location
from tagger.corpora.writers.joining import gaps, join_utf8
from tagger.opennlp import tokens
from tagger.opennlp.components import TOKENIZER
from tagger.opennlp.container import Container
from tagger.opennlp.params import Params
from tagger.opennlp.tools import reports
from tagger.opennlp.tools.data_tools import DataTools
from tagger.opennlp.tools.flags import Flags
from tagger.opennlp.tools.models import load_model
from tagger.opennlp.tools.streams import answers, join_lines, lines_of
from tagger.opennlp.tools.tool import Converter, Filter, Form
from tagger.tasks.segments.java import as_characters, as_units
from tagger.tasks.segments.model import Segmenter
from tagger.tasks.segments.reading import SPLIT, read_segments
from tagger.tasks.segments.segments import Segments
from tagger.text.strings import Strings, code_points


def tokenize(location: Location, path: str) -> Iterator[bytes]:
    split = partial(load_model(path, TOKENIZER, Segmenter).split_many, threads=1)
    return answers(partial(spaced, split), location)


def tokenize_simply(location: Location) -> Iterator[bytes]:
    return answers(partial(spaced, tokens.simple_tokens), location)


def spaced(split: Callable[[Strings], Segments], text: str) -> bytes:
    lines = lines_of(code_points(text))
    units = as_units(lines)
    _, words, offsets = split(units)
    output = join_lines(words, offsets)
    if units is lines:
        return output
    # OpenNLP may cut a character beyond U+FFFF in two, and then prints each half as a question mark.
    return as_characters(output.decode(errors="surrogatepass")).encode(errors="replace")


def _read(form: str, flags: Flags) -> Segments:
    return read_segments(flags["data"], "tokenize", format=form, encoding=flags.encoding, split_multiwords=False)


def _train(samples: Segments, flags: Flags) -> Container:
    usual = Params()
    cutoff, iterations = (
        flags.number("cutoff", usual.cutoff, least=0),
        flags.number("iterations", usual.iterations, least=1),
    )
    params = flags.params() if "params" in flags else replace(usual, cutoff=cutoff, iterations=iterations)
    return tokens.train(samples, params, flags["lang"], flags.switch("alphaNumOpt"), flags.content("abbDict"))


def _written(samples: Segments, flags: Flags) -> bytes:
    _, words, lines = samples
    line_ends = np.isin(np.arange(1, words.size + 1), lines)
    touches = np.append(words.ends[:-1] == words.starts[1:], False)
    after = Column([" ", SPLIT, "\n"], np.where(line_ends, 2, touches).astype(np.int32))
    return join_utf8(words, gaps(words.size, "", lines[:0]), after=[after])


def _report(result: reports.Result, flags: Flags) -> list[str]:
    return ["Evaluating ... done", ""] * (not result.is_cross_validation) + reports.summary(result)


_DATA_TOOLS = DataTools(
    TOKENIZER,
    {form: Form(partial(_read, form)) for form in ("opennlp", "conllu")},
    _train,
    "[-abbDict file] [-alphaNumOpt true|false] [-cutoff number] [-iterations number]",
    _report,
)
TOOLS = [
    Filter("SimpleTokenizer", "", tokenize_simply),
    Filter("TokenizerME", "model", tokenize),
    *_DATA_TOOLS.named("TokenizerTrainer", "TokenizerMEEvaluator", "TokenizerCrossValidator"),
    Converter("TokenizerConverter", _DATA_TOOLS.forms, _written),
]
