"""OpenNLP's lemmatizer: a tagger whose tags are edit scripts."""

from collections.abc import Callable

import numpy as np

from tagger.corpora import Column
from tagger.engine.decoder import Quirks
from tagger.engine.labels import TAGS
from tagger.features.opennlp import LemmatizerContext
from tagger.opennlp.components import LEMMATIZER
from tagger.opennlp.container import Container
from tagger.opennlp.edit_scripts import lemma_of
from tagger.opennlp.taggers import tagger_of
from tagger.tasks.tokens.model import Model
from tagger.text.batch import Batch


def lemmatizer_of(container: Container) -> Model:
    return tagger_of(container, "lemma", LemmatizerContext(), LEMMATIZER.classifier_in(container), TAGS, Quirks())


def lemmas_of(model: Model, batch: Batch, threads: int | None = None) -> Column:
    return for_each_pair(lemma_of, Column.of(batch.words.tolist()), model.linear.label(batch, threads=threads))


def for_each_pair(function: Callable[[str, str], str], words: Column, others: Column) -> Column:
    """Call a function once for each distinct pair of a word and its string in another column."""
    size = len(others.vocabulary)
    pairs, ids = np.unique(words.ids.astype(np.int64) * size + others.ids, return_inverse=True)
    results = [function(words.vocabulary[pair // size], others.vocabulary[pair % size]) for pair in pairs.tolist()]
    return Column.of(results).take(ids)
