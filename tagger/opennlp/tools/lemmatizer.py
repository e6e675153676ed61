"""LemmatizerME and its kin. Their data is a corpus whose labels are lemmas."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import chain, groupby
from operator import eq

import numpy as np

from tagger.corpora import Column, Corpus
from tagger.corpora.corpus import batch_of
from tagger.corpora.formats import conllu
from tagger.corpora.source import Location
from tagger.opennlp.components import LEMMATIZER
from tagger.opennlp.tools.data_files import data_text, tag_field, with_rows_as_words
from tagger.opennlp.tools.data_tools import refuse_misclassified
from tagger.opennlp.tools.flags import Flags
from tagger.opennlp.tools.models import load_model, write_model
from tagger.opennlp.tools.reports import java_double
from tagger.opennlp.tools.streams import answers, join_paragraphs, split_tagged_lines
from tagger.opennlp.tools.tool import Console, DataTool, Filter, Form
from tagger.support.arrays import offsets_of
from tagger.support.errors import TaggerError, log
from tagger.tasks.tokens.model import Model


def lemmatize(location: Location, path: str) -> Iterator[bytes]:
    return answers(partial(_rows, load_model(path, LEMMATIZER, Model)), location)


def _rows(model: Model, text: str) -> bytes:
    items, batch = split_tagged_lines(text)
    items.chars[batch.words.ends] = ord("\t")  # Each item's underscore, which is no part of its word or tag.
    return join_paragraphs(items, batch.sentence_offsets, [model.linear.label(batch, threads=1).map("\t".__add__)])


def _read_rows(flags: Flags) -> Corpus:
    def rows() -> Iterator[Sequence[str]]:
        for number, line in enumerate(data_text(flags).split("\n"), 1):
            if len(fields := line.rstrip("\t").split("\t")) == 3 or not line:
                yield fields if line else ()
            else:
                log.warning(f"{flags['data']}:{number}: skipping this line, as it is not a word, a tag and a lemma")

    return _corpus(rows(), flags)


def _read_conllu(flags: Flags) -> Corpus:
    tag = conllu.TAG_FIELDS[tag_field(flags)]

    def rows() -> Iterator[Sequence[str]]:
        for number, line in enumerate(with_rows_as_words(data_text(flags), empty="").split("\n"), 1):
            if not line.strip():
                yield ()
            elif not line.startswith("#"):
                if len(fields := line.split("\t")) != conllu.WIDTH:
                    raise TaggerError(f"{flags['data']}:{number}: a CoNLL-U row has 10 fields, parted by tabs")
                yield fields[1], fields[tag], fields[2]

    return _corpus(rows(), flags)


def _corpus(rows: Iterable[Sequence[str]], flags: Flags) -> Corpus:
    """A row is a word, its tag and its lemma. Empty rows part sentences."""
    if not (sentences := [list(run) for is_filled, run in groupby(rows, bool) if is_filled]):
        raise TaggerError(f"{flags['data']}: no samples. Give a word, a tag and a lemma on each line, parted by tabs.")
    words, tags, lemmas = map(Column.of, zip(*chain.from_iterable(sentences), strict=True))
    return Corpus(words, lemmas, offsets_of(map(len, sentences)), np.arange(len(sentences) + 1), {"pos": tags})


def _train(read: Callable[[Flags], Corpus], flags: Flags, console: Console) -> None:
    from tagger.opennlp.tagger_training import train_lemmatizer

    flags.choice("factory", LEMMATIZER.factory_class)
    write_model(lambda: train_lemmatizer(read(flags), flags.params(), flags["lang"]), LEMMATIZER, flags, console)


def _evaluate(read: Callable[[Flags], Corpus], flags: Flags, console: Console) -> None:
    refuse_misclassified(flags)
    model, gold = load_model(flags["model"], LEMMATIZER, Model), read(flags)
    assert gold.labels is not None
    correct = sum(map(eq, model.linear.label(batch_of(gold, ("pos",))).tolist(), gold.labels.tolist()))
    console.print("Evaluating ... done", "", f"Accuracy: {java_double(correct / len(gold.labels))}")


_FORMS = {"opennlp": Form(_read_rows), "conllu": Form(_read_conllu, "[-tagset u|x]")}
TOOLS = [
    Filter("LemmatizerME", "model", lemmatize),
    DataTool("LemmatizerTrainerME", "[-factory class] [-params file] -lang code -model file", _FORMS, _train),
    DataTool("LemmatizerEvaluator", "-model file [-misclassified false]", _FORMS, _evaluate),
]
