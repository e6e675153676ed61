"""From labelled data and options to a model."""

from tagger.training.trainer import Progress, features_of, train

__all__ = ["Progress", "features_of", "train"]
