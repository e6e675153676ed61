"""Found sentences or tokens against gold ones."""

import numpy as np

from tagger.evaluation import Scores
from tagger.tasks.segments.segments import Segments


def score_segments(gold: Segments, found: Segments) -> Scores:
    """Both are of the same texts. A part is right if both its ends are."""
    _, in_gold, in_found = np.intersect1d(gold.parts.starts, found.parts.starts, return_indices=True)
    correct = int(np.count_nonzero(gold.parts.ends[in_gold] == found.parts.ends[in_found]))
    return Scores(gold.parts.size, found.parts.size, correct, {}, 0, 0, "segments")
