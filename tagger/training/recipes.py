"""What each task for documents does where the user leaves it open."""

from typing import NamedTuple

from tagger.features.bags import TextNgrams, WordNgrams
from tagger.features.templates import Generator


class Recipe(NamedTuple):
    features: tuple[Generator, ...]
    algorithm: str
    weighting: str  # Naive Bayes and GIS take counts.
    smoothing: float = 1.0  # For naive Bayes.
    l2: float = 0.1  # For L-BFGS.


RECIPES = {
    "categorize": Recipe((WordNgrams(),), "maxent", "contrast"),
    "language": Recipe((TextNgrams(1, 4),), "naive-bayes", "counts", smoothing=0.05),
}
