"""Trains a model of morphological features or of lemmas. Both choose, by tag, among labels that are made of parts."""

from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from time import perf_counter
from typing import Any
from unicodedata import normalize

import numpy as np

from tagger.corpora import Column, Corpus
from tagger.corpora.corpus import batch_of
from tagger.corpora.tasks import NO_LABEL
from tagger.engine.compiler import CompiledFeatures
from tagger.engine.indexing import FeatureIndex
from tagger.engine.labels import LabelSet
from tagger.engine.learners import composites
from tagger.engine.learners.composites import Hyperparameters
from tagger.engine.learners.learner import Learner
from tagger.engine.learners.problem import Problem, Solution
from tagger.engine.options import Options
from tagger.engine.rarity import rare_features
from tagger.engine.weights import STEP, Weights
from tagger.features import Features
from tagger.kernels.learn.composites import Candidates
from tagger.support.arrays import Flags, Floats, offsets_of
from tagger.support.errors import TaggerError
from tagger.tasks.families import refuse_unused
from tagger.tasks.tokens.examples import affordable, frequent
from tagger.tasks.tokens.inputs import Columns, Data, as_corpus, as_dev
from tagger.tasks.training.iterating import Callback, iterate
from tagger.tasks.words import features
from tagger.tasks.words.choices import ZERO, Choices
from tagger.tasks.words.edits import Edit, has_turkic_case, parts_of_edit
from tagger.tasks.words.linear import CompositeModel, Dictionary, EditModel, lone_words, pair_keys
from tagger.tasks.words.model import WordModel, is_given
from tagger.tasks.words.storage import MOST_CHOICES
from tagger.text.batch import Batch
from tagger.text.strings import Strings

TUNED = {"morph": Hyperparameters(margin=8.0), "lemma": Hyperparameters()}  # Chosen on English, French and Turkish.
NEGLIGIBLE = 0.15  # Weights no larger than this are left out of the model.
MOST_PARTS = 255  # The commonest are kept.
WHOLE_LABELS = 16  # So many of the commonest labels also get weights of their own.
_TAKEN = ("iterations", "cutoff", "seed", "threads")


def train_words(
    data: Data,
    task: str,
    columns: Mapping[str, Any],
    dev: Data | str | None,
    dev_columns: Columns | None,
    options: Options,
    callback: Callback,
) -> WordModel:
    """Train a model for the task morph or lemma."""
    refuse_unused(task, {name: value for name, value in options._asdict().items() if name not in _TAKEN})
    started, corpus = perf_counter(), as_corpus(data, task, columns)
    is_known = is_given(corpus)
    if "pos" not in corpus.columns:
        raise TaggerError(
            f"{corpus.place(0)}: the task {task} needs each word's part of speech. "
            "Fill UPOS, name the column as in --columns word,pos,label, or pass pos=tag_lists."
        )
    assert corpus.labels is not None
    make: Callable[..., CompositeModel] = CompositeModel
    if task == "lemma":
        dictionary, batch, tags, labels = _edits(corpus, is_known)
        make, parts_of = partial(EditModel, dictionary=dictionary), parts_of_edit
        generators, is_known = Features(*features.LEMMA), np.ones(len(labels), bool)
    else:
        batch, tags, labels = batch_of(corpus, ("pos",)).composed(), corpus.columns["pos"], corpus.labels.map(_sorted)
        generators, parts_of = Features(*features.MORPH), _parts_of_features

    # Candidates are the pairs of tag and label, in order of tag. Tokens with no label are a last group of one.
    size = len(labels.vocabulary)
    groups = np.where(is_known, tags.ids, len(tags.vocabulary))
    pairs, gold = np.unique(groups.astype(np.int64) * size + labels.ids * is_known, return_inverse=True)
    outcomes, parts = _parts(labels.take(np.flatnonzero(is_known)), parts_of)
    names = [labels.vocabulary[label] for label in (pairs % size).tolist()]
    own_parts = [parts.get(name, []) for name in names]
    if len(pairs) > MOST_CHOICES:
        raise TaggerError(
            f"{len(pairs):,} pairs of tag and label, and the limit is {MOST_CHOICES:,}. Check the columns."
        )
    bounds = (pairs // size).searchsorted(np.arange(len(tags.vocabulary) + 2))
    flat = np.array([part for each in own_parts for part in each], np.uint32)
    candidates = Candidates(bounds, offsets_of(map(len, own_parts)), flat)

    index = FeatureIndex(CompiledFeatures(generators), batch, outcomes, np.zeros(len(gold), np.int32))
    index.keep(affordable(frequent(index.counts, options.cutoff), len(outcomes)))
    events = index.events._replace(labels=gold.astype(np.int32))
    is_rare = rare_features(events, len(index), events.sequences)

    def model_of(solution: Solution) -> WordModel:
        assert solution.prior is not None
        weights = Weights.from_dense(solution.weights, index.names, NEGLIGIBLE, is_rare)
        every = list(zip(names, own_parts, _rounded(solution.prior).tolist(), strict=True))
        by_tag = {tag: own for at, tag in enumerate(tags.vocabulary) if (own := every[bounds[at] : bounds[at + 1]])}
        weights = replace(weights, values=_rounded(weights.values))
        return WordModel(task, make(generators, outcomes, weights, choices=Choices(by_tag)))

    learner = Learner("maxent", "adagrad", partial(composites.learn, candidates, groups, TUNED[task]), grid={})
    problem = Problem(events, len(index), outcomes.legal, is_chain=False)
    held_out, sizes = as_dev(dev, dev_columns, task, ["pos"]), {"sentences": len(corpus), "tokens": len(corpus.words)}
    model, record = iterate(learner, problem, options, model_of, held_out, callback, sizes, started, True, frozenset())
    return replace(model, record={**record, **({"columns": corpus.layout} if corpus.layout else {})})


def _rounded(values: Floats) -> Floats:
    return (np.round(values / STEP) * STEP).astype(np.float32)


def _sorted(label: str) -> str:
    return "|".join(sorted(label.split("|"), key=lambda part: part.lower().partition("=")))


def _parts_of_features(text: str) -> list[str]:
    return [] if text == NO_LABEL else text.split("|")


def _parts(labels: Column, parts_of: Callable[[str], list[str]]) -> tuple[LabelSet, dict[str, list[int]]]:
    """The outcomes that get weights, and those of each label."""
    counts = Counter(dict(zip(labels.vocabulary, np.bincount(labels.ids).tolist(), strict=True)))
    named, totals = {label: parts_of(label) for label in counts}, Counter[str]()
    for label, _ in counts.most_common(WHOLE_LABELS):
        named[label].append(f"[{label}]")
    for label, own in named.items():
        totals.update(dict.fromkeys(own, counts[label]))
    numbers = {part: number for number, (part, _) in enumerate(totals.most_common(MOST_PARTS))}
    parts = {label: sorted({numbers[part] for part in own if part in numbers}) for label, own in named.items()}
    return LabelSet((*numbers, ZERO)), parts


def _edits(corpus: Corpus, is_known: Flags) -> tuple[Dictionary, Batch, Column, Column]:
    """The dictionary, and the distinct words to learn edits from, with their tags and edits."""
    assert corpus.labels is not None
    given = np.flatnonzero(is_known)
    columns = (corpus.words, corpus.columns["pos"], corpus.labels)
    counts = Counter(zip(*(each.map(partial(normalize, "NFC")).take(given).tolist() for each in columns), strict=True))
    commonest: dict[tuple[str, str], str] = {}
    for (word, tag, lemma), _ in counts.most_common():
        commonest.setdefault((word, tag), lemma)
    words, tags = [word for word, _ in commonest], Column.of([tag for _, tag in commonest])
    pairs = list(zip(words, commonest.values(), strict=True))
    is_turkic = has_turkic_case(pairs)
    edits = Column.of([str(Edit.between(word, lemma, is_turkic)) for word, lemma in pairs])

    strings, lemmas, tag_keys = Strings.of(words), Strings.of(list(commonest.values())), tags.strings().keys()
    keys, order = np.unique(pair_keys(strings, tag_keys), return_index=True)
    lemma_keys = np.union1d(lemmas.keys(), pair_keys(lemmas, tag_keys))
    dictionary = Dictionary(keys, edits.ids[order].astype(np.uint32), list(edits.vocabulary), lemma_keys, is_turkic)

    # An edit of one word alone is no rule.
    is_rule = np.bincount(edits.ids)[edits.ids] > 1
    regular = np.flatnonzero(is_rule | (not is_rule.any()))
    batch = lone_words(strings.take(regular), tags.strings().take(regular))
    return dictionary, batch, tags.take(regular), edits.take(regular)
