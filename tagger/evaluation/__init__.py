"""Precision, recall, F1 and accuracy of predicted labels against gold ones."""

from tagger.evaluation.comparison import score, score_files
from tagger.evaluation.labels import score_labels
from tagger.evaluation.scores import Counts, Scores

__all__ = ["Counts", "Scores", "score", "score_files", "score_labels"]
