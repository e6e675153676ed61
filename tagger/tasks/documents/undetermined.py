"""The label that a language model gives to text in which it knows nothing."""

from dataclasses import replace

import numpy as np

from tagger.corpora.tasks import MAX_LABELS
from tagger.engine.labels import LabelSet
from tagger.tasks.documents.model import Categorizer
from tagger.tasks.trained import with_linear

UNDETERMINED = "und"  # ISO 639's code for that.
_HEAD_START = 1e-6  # Less than any known feature adds, so it only breaks the tie.


def with_undetermined(model: Categorizer) -> Categorizer:
    """Add the label for an undetermined language, to a model with no prior and no negative weight."""
    outcomes = tuple(dict.fromkeys([*model.labels, UNDETERMINED]))[:MAX_LABELS]
    prior = np.array([_HEAD_START * (label == UNDETERMINED) for label in outcomes], np.float32)
    return with_linear(model, label_set=LabelSet(outcomes), weights=replace(model.linear.weights, prior=prior))
