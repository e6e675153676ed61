"""From labelled data and options to a model."""

from tagger.training.iterating import Progress
from tagger.training.tokens import features_of
from tagger.training.trainer import train
from tagger.training.validation import cross_validate, tune

__all__ = ["Progress", "cross_validate", "features_of", "train", "tune"]
