"""Documents as a sparse matrix, for learners that are not ours."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from tagger.corpora import Column
from tagger.engine.options import Options
from tagger.features.bags import Bag
from tagger.features.sets import FeatureSpec, document_features
from tagger.support.arrays import Floats
from tagger.tasks.documents.extraction import Extractor
from tagger.tasks.documents.recipes import RECIPES
from tagger.tasks.documents.trainer import Counted, Plan, chosen_features
from tagger.tasks.documents.vocabulary import FeatureRows, Vocabulary
from tagger.tasks.documents.weighting import values_of

_TASK = "categorize"


@dataclass(frozen=True, eq=False)
class Vectorizer:
    """The features and scales that a categorizer would take. Scaled rows get the length 1, as cosines need."""

    bag: Bag
    vocabulary: Vocabulary
    scales: Floats

    @classmethod
    def learn(
        cls, texts: Sequence[str], labels: Column | None, features: FeatureSpec, options: Options
    ) -> tuple["Vectorizer", Any]:
        """Learn a vectorizer from texts, and give it with their matrix."""
        plan = Plan.of(_TASK, options)
        bag = document_features(features, {task: recipe.features for task, recipe in RECIPES.items()})
        everything, rows = Vocabulary.learn(Extractor(bag), texts)
        labels = Column([""], np.zeros(len(texts), np.int32)) if labels is None else labels
        chosen, scales = chosen_features(Counted(_TASK, bag, everything, rows, labels), plan)
        learned = cls(
            replace(bag, weighting=plan.weighting), Vocabulary(everything.names.take(chosen).packed()), scales
        )
        return learned, learned._weighted(rows.keeping(chosen, len(everything)))

    def matrix(self, texts: Sequence[str]) -> Any:
        return self._weighted(self.vocabulary.counts(Extractor(self.bag), texts).known())

    def _weighted(self, counts: FeatureRows) -> Any:
        from sklearn.preprocessing import normalize

        values = values_of(self.bag.weighting, counts.offsets, counts.values) * self.scales[counts.features]
        matrix = counts._replace(values=values).matrix(len(self.vocabulary))
        is_scaled = self.bag.weighting not in ("counts", "presence")
        return normalize(matrix, copy=False) if is_scaled and matrix.nnz else matrix
