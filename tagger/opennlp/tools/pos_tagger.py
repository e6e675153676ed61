"""POSTagger and its kin."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from tagger.corpora import Corpus
from tagger.corpora.source import Location
from tagger.opennlp.components import POS_TAGGER
from tagger.opennlp.container import Container
from tagger.opennlp.tools import reports
from tagger.opennlp.tools.data_files import corpus_of, data_text, spaced_text, tag_field, with_rows_as_words
from tagger.opennlp.tools.data_tools import DataTools
from tagger.opennlp.tools.flags import Flags
from tagger.opennlp.tools.models import load_model
from tagger.opennlp.tools.streams import answers, join_lines, split_lines
from tagger.opennlp.tools.tool import Converter, Filter, Form
from tagger.support.errors import log
from tagger.tasks.tokens.model import Model

_UNTAGGED = re.compile(r" [^ _]++(?![^ ])")


def tag(location: Location, path: str) -> Iterator[bytes]:
    return answers(partial(_tagged, load_model(path, POS_TAGGER, Model)), location)


def _tagged(model: Model, text: str) -> bytes:
    lines = split_lines(text)
    return join_lines(
        lines.words, lines.sentence_offsets, after=[model.linear.label(lines, threads=1).map("_".__add__)]
    )


def _read_word_tag(flags: Flags) -> Corpus:
    lines = spaced_text(flags).split("\n")
    for number, line in enumerate(lines):
        if untagged := _UNTAGGED.search(f" {line}"):
            log.warning(f"{flags['data']}:{number + 1}: skipping this line, as {untagged[0][1:]!r:.80} has no _TAG")
            lines[number] = ""
    return _as_sentences(corpus_of("\n".join(lines), flags, "word_tag", "pos"))


def _read_conllu(flags: Flags) -> Corpus:
    label = tag_field(flags)
    return _as_sentences(corpus_of(with_rows_as_words(data_text(flags)), flags, "conllu", "pos", label=label))


def _as_sentences(corpus: Corpus) -> Corpus:
    return replace(corpus, document_offsets=np.arange(len(corpus) + 1))


def _train(corpus: Corpus, flags: Flags) -> Container:
    from tagger.opennlp.tagger_training import train_pos_tagger

    params, descriptor = flags.params(), flags.content("featuregen")
    cutoff = flags.number("tagDictCutoff", 0, least=0) if "tagDictCutoff" in flags else None
    return train_pos_tagger(corpus, params, flags["lang"], descriptor, flags.resources, flags.content("dict"), cutoff)


def _report(result: reports.Result, flags: Flags) -> list[str]:
    # OpenNLP weights each fold's accuracy by its size, which can show in the last digit.
    correct = sum(fold.accuracy * fold.tokens for fold in result.folds)
    accuracy = correct / result.total.gold if result.is_cross_validation else result.total.recall
    return [
        "done" if result.is_cross_validation else "Evaluating ... done",
        "",
        f"Accuracy: {reports.java_double(accuracy)}",
    ]


def _written(corpus: Corpus, flags: Flags) -> bytes:
    assert corpus.labels is not None
    return join_lines(corpus.words, corpus.sentence_offsets, after=[corpus.labels.map("_".__add__)])


_DATA_TOOLS = DataTools(
    POS_TAGGER,
    {"opennlp": Form(_read_word_tag), "conllu": Form(_read_conllu, "[-tagset u|x]")},
    _train,
    "[-featuregen file] [-resources folder] [-dict file] [-tagDictCutoff number]",
    _report,
)
TOOLS = [
    Filter("POSTagger", "model", tag),
    *_DATA_TOOLS.named("POSTaggerTrainer", "POSTaggerEvaluator", "POSTaggerCrossValidator"),
    Converter("POSTaggerConverter", _DATA_TOOLS.forms, _written),
]
