"""OpenNLP's lemmatizer: a tagger whose tags are edit scripts."""

from collections.abc import Callable
from dataclasses import dataclass, fields

import numpy as np

from tagger.corpora import Column
from tagger.engine.decoder import Quirks
from tagger.engine.labels import TAGS
from tagger.engine.linear import LinearModel
from tagger.features.opennlp import LemmatizerContext
from tagger.opennlp.components import LEMMATIZER
from tagger.opennlp.container import Container
from tagger.opennlp.edit_scripts import lemma_of
from tagger.opennlp.taggers import tagger_of
from tagger.tasks.storage import Contents
from tagger.tasks.tokens.model import Model
from tagger.tasks.words.choices import distinct
from tagger.tasks.words.model import WordModel
from tagger.text.batch import Batch


class ScriptModel(LinearModel):
    """A linear model whose outcomes are edit scripts, and whose labels are the lemmas that those give."""

    @property
    def labels(self) -> list[str]:
        return []  # Any string may be a lemma.

    def label(self, batch: Batch, *, threshold: float = 0, bias: float = 0, threads: int | None = None) -> Column:
        scripts = super().label(batch, threshold=threshold, bias=bias, threads=threads)
        return for_each_pair(lemma_of, distinct(batch.words), scripts)


@dataclass(frozen=True, eq=False, repr=False)
class Lemmatizer(WordModel):
    """A model for the task lemma that came from OpenNLP."""

    linear: ScriptModel  # type: ignore[assignment]

    @classmethod
    def of(cls, tagger: Model) -> "Lemmatizer":
        """Wrap a model that tags words with edit scripts."""
        members = {member.name: getattr(tagger.linear, member.name) for member in fields(tagger.linear)}
        linear = ScriptModel(**members)
        vars(linear)["decoder"] = tagger.linear.decoder  # It is built already, and building is most of loading.
        return cls(LEMMATIZER.task, linear, tagger.record)

    def _sizes(self) -> str:
        return f"{len(self.linear.label_set):,} edit scripts, {len(self.linear.weights):,} features"

    def _contents(self) -> Contents:
        contents = Model._contents(self)
        contents.manifest["opennlp_scripts"] = True
        return contents


def lemmatizer_of(container: Container) -> Lemmatizer:
    classifier = LEMMATIZER.classifier_in(container)
    return Lemmatizer.of(tagger_of(container, LEMMATIZER.task, LemmatizerContext(), classifier, TAGS, Quirks()))


def for_each_pair(function: Callable[[str, str], str], words: Column, others: Column) -> Column:
    """Call a function once for each distinct pair of a word and its string in another column."""
    size = len(others.vocabulary)
    pairs, ids = np.unique(words.ids.astype(np.int64) * size + others.ids, return_inverse=True)
    results = [function(words.vocabulary[pair // size], others.vocabulary[pair % size]) for pair in pairs.tolist()]
    return Column.of(results).take(ids)
