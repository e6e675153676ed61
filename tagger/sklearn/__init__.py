"""scikit-learn estimators: `CRF` stands in for sklearn-crfsuite's, and `SequenceTagger` takes plain tokens."""

from tagger.sklearn import metrics, scorers
from tagger.sklearn.crf import CRF
from tagger.sklearn.sequence_tagger import SequenceTagger

__all__ = ["CRF", "SequenceTagger", "metrics", "scorers"]
