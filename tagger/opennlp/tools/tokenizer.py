"""TokenizerME and its kin, and SimpleTokenizer."""

from collections.abc import Callable, Iterator
from functools import partial

from tagger.corpora.source import Location
from tagger.opennlp import tokens
from tagger.opennlp.components import TOKENIZER
from tagger.opennlp.container import Container
from tagger.opennlp.tools import reports
from tagger.opennlp.tools.data_tools import DataTools
from tagger.opennlp.tools.flags import Flags
from tagger.opennlp.tools.models import load_model
from tagger.opennlp.tools.streams import answers, join_lines, lines_of
from tagger.opennlp.tools.tool import Filter, Form
from tagger.tasks.segments.java import as_characters, as_units
from tagger.tasks.segments.model import Segmenter
from tagger.tasks.segments.reading import read_segments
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
    return tokens.train(samples, flags.params(), flags["lang"], flags.switch("alphaNumOpt"), flags.content("abbDict"))


def _report(result: reports.Result, flags: Flags) -> list[str]:
    return ["Evaluating ... done", ""] * (not result.is_cross_validation) + reports.summary(result)


_DATA_TOOLS = DataTools(
    TOKENIZER,
    {form: Form(partial(_read, form)) for form in ("opennlp", "conllu")},
    _train,
    "[-abbDict file] [-alphaNumOpt true|false]",
    _report,
)
TOOLS = [
    Filter("SimpleTokenizer", "", tokenize_simply),
    Filter("TokenizerME", "model", tokenize),
    *_DATA_TOOLS.named("TokenizerTrainer", "TokenizerMEEvaluator", "TokenizerCrossValidator"),
]
