"""What each task for documents does where the user leaves it open."""

from typing import NamedTuple

from tagger.features.bags import WordNgrams
from tagger.features.language import LanguageNgrams
from tagger.features.templates import Generator


class Recipe(NamedTuple):
    features: tuple[Generator, ...]
    algorithm: str
    weighting: str  # GIS takes counts. So does naive Bayes, unless this is "unit".
    smoothing: float = 1.0  # For naive Bayes.
    l2: float = 0.001  # For L-BFGS.


RECIPES = {
    "categorize": Recipe((WordNgrams(),), "maxent", "contrast"),
    "language": Recipe((LanguageNgrams(),), "naive-bayes", "unit", smoothing=0.05),
}
