"""TokenNameFinder and its kin."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from tagger.corpora import Column, Corpus, Spans
from tagger.corpora.source import Location
from tagger.opennlp.components import NAME_FINDER
from tagger.opennlp.container import Container
from tagger.opennlp.params import NAME_FINDER_PARAMS
from tagger.opennlp.tools import reports
from tagger.opennlp.tools.adaptive import AdaptiveTagger
from tagger.opennlp.tools.data_files import corpus_of, data_text, spaced_text, with_documents_at_empty_lines
from tagger.opennlp.tools.data_tools import DataTools
from tagger.opennlp.tools.flags import Flags
from tagger.opennlp.tools.models import load_model
from tagger.opennlp.tools.streams import join_marked, split_lines, whole_units
from tagger.opennlp.tools.tool import Converter, Filter, Form
from tagger.support.arrays import Offsets
from tagger.support.errors import TaggerError
from tagger.support.ordering import results_in_order
from tagger.support.threads import default_threads, map_in_threads
from tagger.tasks.tokens.model import Model
from tagger.text.batch import Batch
from tagger.text.strings import Strings

_CONLL_TYPES = {"per": "person", "loc": "location", "org": "organization", "misc": "misc"}
_SPANISH, _DUTCH = ("spa", "es"), ("nld", "nl")
_START = re.compile(r"<START(?<![^ \n]<START)(:[^:>\s]+)?>(?!\S)|\n")


def find_names(location: Location, *paths: str) -> Iterator[bytes]:
    threads = max(1, default_threads() // len(paths))
    finders = [AdaptiveTagger(load_model(path, NAME_FINDER, Model), threads) for path in paths]
    jobs = (partial(_marked, finders, split_lines(text)) for text in whole_units(location))
    return results_in_order(jobs, threads=1)  # Each part needs what was found in those before.


def _marked(finders: Sequence[AdaptiveTagger], lines: Batch) -> bytes:
    def spans(finder: AdaptiveTagger) -> Spans:
        return finder.model.linear.spans_in(finder.label(lines), lines.sentence_offsets)

    return _with_marks(lines.words, lines.sentence_offsets, _without_overlaps(map_in_threads(spans, finders, None)))


def _with_marks(words: Strings, lines: Offsets, found: Spans) -> bytes:
    openings = [f"<START:{name}> " if name else "<START> " for name in found.types]
    return join_marked(words, lines, found, openings, " <END>", " <END>")


def _without_overlaps(found: Sequence[Spans]) -> Spans:
    """The earlier span wins, then the longer, then the type that sorts first."""
    if len(found) == 1:
        return found[0]
    starts, ends = np.concatenate([each.starts for each in found]), np.concatenate([each.ends for each in found])
    types = Column.concatenate([Column(each.types, each.type_ids) for each in found])
    ranks = np.argsort(np.argsort([name or "\uffff" for name in types.vocabulary]))
    order = np.lexsort((ranks[types.ids], -ends, starts))
    following = np.searchsorted(starts[order], ends[order]).tolist()
    kept, span = [], 0
    while span < len(order):
        kept.append(span)
        span = following[span]
    return Spans(starts, ends, types.ids, types.vocabulary).take(order[kept])


def _read_marked(flags: Flags) -> Corpus:
    text = spaced_text(flags)
    corpus = corpus_of(_typed(text) if "<START>" in text else text, flags, "opennlp", "ner")
    return _with_name_types(with_documents_at_empty_lines(corpus), flags)


def _typed(text: str) -> str:
    """A bare <START> takes the type of the name before it on its line, or else `default`."""
    latest = None

    def spell(found: re.Match[str]) -> str:
        nonlocal latest
        latest = None if found[0] == "\n" else found[1] or latest or ":default"
        return f"<START{latest}>" if latest else "\n"

    return _START.sub(spell, text)


def _read_conll02(flags: Flags) -> Corpus:
    is_spanish = flags.choice("lang", *_SPANISH, *_DUTCH) in _SPANISH
    corpus = _read_conll(flags, "word,_,label")
    return replace(corpus, document_offsets=np.arange(len(corpus) + 1)) if is_spanish else corpus


def _read_conll03(flags: Flags) -> Corpus:
    return _read_conll(flags, "word,_,_,label" if flags.choice("lang", "eng", "deu") == "eng" else "word,_,_,_,label")


def _read_conll(flags: Flags, columns: str) -> Corpus:
    wanted = {short.upper(): name for short, name in _CONLL_TYPES.items() if short in flags["types"]}
    if not wanted:
        raise TaggerError(f"-types {flags['types']} names no type. Choose from {','.join(_CONLL_TYPES)}.")
    text = data_text(flags)
    corpus = corpus_of(text, flags, "conll", "ner", columns=columns)
    assert corpus.labels is not None
    odd = corpus.labels.first(lambda label: label != "O" and label[2:].lower() not in _CONLL_TYPES)
    if odd is not None:
        raise TaggerError(
            f"{corpus.place(odd)}: this form has only PER, LOC, ORG and MISC, not {corpus.labels[odd][2:]}. "
            "Convert the file with `tagger convert --to opennlp`."
        )
    if "-DOCSTART-" not in text:
        corpus = replace(corpus, document_offsets=np.array([0, len(corpus)]))
    return _with_name_types(_renamed(corpus, wanted), flags)


def _with_name_types(corpus: Corpus, flags: Flags) -> Corpus:
    return _renamed(corpus, {name: name for name in flags["nameTypes"].split(",")}) if "nameTypes" in flags else corpus


def _renamed(corpus: Corpus, names: dict[str, str]) -> Corpus:
    """Rename the types of spans by `names`, and drop the spans of other types."""
    assert corpus.labels is not None
    return corpus.with_labels(
        corpus.labels.map(lambda label: label[:2] + names[label[2:]] if label[2:] in names else "O")
    )


def _train(corpus: Corpus, flags: Flags) -> Container:
    from tagger.opennlp.tagger_training import train_name_finder

    if "type" in flags:
        corpus = _renamed(corpus, dict.fromkeys(corpus.spans().types, flags["type"]))
    params, codec = flags.params(NAME_FINDER_PARAMS), flags.get("sequenceCodec", "BIO")
    return train_name_finder(corpus, params, flags["lang"], flags.content("featuregen"), flags.resources, codec)


def _report(result: reports.Result, flags: Flags) -> list[str]:
    return ["done", ""] * result.is_cross_validation + reports.span_report(result, flags.switch("detailedF", True))


def _written(corpus: Corpus, flags: Flags) -> bytes:
    """An empty line comes before each document: before the first only if the data marks its start."""
    is_marked = flags.get("lang") in _SPANISH or data_text(flags).lstrip(" ").startswith(("-DOCSTART-", "\n"))
    openers = corpus.document_offsets[int(not is_marked) : -1]
    lines = np.insert(corpus.sentence_offsets, openers, corpus.sentence_offsets[openers])
    return _with_marks(corpus.words.strings(), lines, corpus.spans())


_DATA_TOOLS = DataTools(
    NAME_FINDER,
    {
        "opennlp": Form(_read_marked),
        "conll02": Form(_read_conll02, "-lang spa|nld -types per,loc,org,misc"),
        "conll03": Form(_read_conll03, "-lang eng|deu -types per,loc,org,misc"),
    },
    _train,
    "[-featuregen file] [-resources folder] [-sequenceCodec BIO|BILOU] [-nameTypes a,b] [-type name]",
    _report,
    "[-nameTypes a,b] [-detailedF true|false]",
)
TOOLS = [
    Filter("TokenNameFinder", "model...", find_names),
    *_DATA_TOOLS.named("TokenNameFinderTrainer", "TokenNameFinderEvaluator", "TokenNameFinderCrossValidator"),
    Converter("TokenNameFinderConverter", _DATA_TOOLS.forms, _written),
]
