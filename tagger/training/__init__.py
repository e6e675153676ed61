"""From labelled data and options to a model."""

from tagger.training.trainer import Progress, features_of, train
from tagger.training.validation import cross_validate, tune

__all__ = ["Progress", "cross_validate", "features_of", "train", "tune"]
