"""scikit-learn estimators: a stand-in for sklearn-crfsuite's, our tagger, and our features for any classifier."""

from tagger.sklearn import metrics, scorers
from tagger.sklearn.crf import CRF
from tagger.sklearn.document_vectorizer import DocumentVectorizer
from tagger.sklearn.sequence_tagger import SequenceTagger
from tagger.sklearn.token_classifier import TokenClassifier
from tagger.sklearn.token_vectorizer import TokenVectorizer

__all__ = ["CRF", "DocumentVectorizer", "SequenceTagger", "TokenClassifier", "TokenVectorizer", "metrics", "scorers"]
