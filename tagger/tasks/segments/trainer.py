"""Trains a segmenter as a tagger, on a corpus whose tokens are the places where text might be cut."""

from dataclasses import astuple

import numpy as np

from tagger.corpora import Column, Corpus
from tagger.corpora.tasks import CUTTING_TASKS
from tagger.engine.linear import LinearModel
from tagger.engine.options import Options
from tagger.features.templates import WORD
from tagger.support.errors import TaggerError
from tagger.tasks.families import refuse_unused
from tagger.tasks.segments.model import CUTS, GapFeatures, Segmenter
from tagger.tasks.segments.segments import Segments, first_equals
from tagger.tasks.segments.storage import CUTTERS
from tagger.tasks.segments.tokens import TokenGaps
from tagger.tasks.tokens.trainer import TokenData, train_tagger
from tagger.tasks.training.iterating import Callback
from tagger.text import Conventions
from tagger.text.strings import Strings


class OneOutcomeError(TaggerError):
    """The data shows only places to cut, or only places to go on."""


def train_segmenter(
    data: object, task: str, dev: object, features: object, options: Options, callback: Callback
) -> Segmenter:
    if task not in CUTTING_TASKS or not isinstance(data, Segments) or not isinstance(dev, Segments | None):
        raise TaggerError(
            f"the tasks {' and '.join(CUTTING_TASKS)} learn from text with its boundaries. "
            "Read it with read_segments(path, task), and name the task here too."
        )
    refuse_unused(task, {"beam": options.beam})
    cutter = _cutter(task, features, data)
    held_out = None if dev is None else _corpus(task, cutter, dev)
    options = options._replace(algorithm=options.algorithm or "maxent")
    model = train_tagger(TokenData(_corpus(task, cutter, data), None, cutter), held_out, None, options, callback)
    record = dict(model.record)
    segmenter = Segmenter(task, LinearModel(cutter, model.linear.label_set, model.linear.weights), record)
    record["dev"] = None if dev is None else segmenter.evaluate(dev).f1
    return segmenter


def _cutter(task: str, features: object, gold: Segments) -> GapFeatures:
    if not isinstance(name := features or task, str) or name not in CUTTERS[task]:
        raise TaggerError(f"the task {task} has its own features. Leave out --features, or choose opennlp.")
    if (kind := CUTTERS[task][name]) is TokenGaps:
        words = _column(gold.parts)
        return TokenGaps(astuple(Conventions.of(words.vocabulary, np.bincount(words.ids))))
    cutter: GapFeatures = kind()
    return cutter


def _corpus(task: str, cutter: GapFeatures, gold: Segments) -> Corpus:
    batch, is_cut = cutter.examples(gold)
    if is_cut.all() or not is_cut.any():
        raise OneOutcomeError(
            f"the data must show both places to cut and places to go on, and shows {'no' if is_cut.any() else 'only'} "
            "places to go on. Give paragraphs of several sentences, and mark tokens that touch with <SPLIT>."
        )
    columns = {name: _column(strings) for name, strings in batch.columns.items()}
    alone = np.arange(len(is_cut) + 1)
    labels = Column.compact(CUTS[task], is_cut.astype(np.int32))
    return Corpus(
        words=columns.pop(WORD),
        labels=labels,
        sentence_offsets=alone,
        document_offsets=alone,
        columns=columns,
        task="pos",
    )


def _column(strings: Strings) -> Column:
    firsts = first_equals(strings)
    is_first = firsts == np.arange(strings.size)
    return Column(strings.take(is_first).tolist(), (np.cumsum(is_first, dtype=np.int32) - 1)[firsts])
