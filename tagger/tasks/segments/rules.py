"""What the rules make of texts: the opinion that a native segmenter starts from."""

import numpy as np

from tagger.support.arrays import Flags
from tagger.tasks.segments.segments import Segments
from tagger.text import Conventions, segment
from tagger.text.strings import Strings


def cut_by_rule(texts: Strings, conventions: Conventions) -> tuple[Segments, Flags]:
    """Each text's tokens, and which of them end a sentence."""
    batch = segment("\n\n".join(texts.tolist()), conventions)
    ends = np.cumsum(texts.ends - texts.starts + 2) - 2
    shifts = (texts.ends - ends)[np.searchsorted(ends, batch.words.starts)]
    is_last = np.zeros(batch.words.size, np.bool_)
    is_last[batch.sentence_offsets[1:] - 1] = True
    return Segments.between(texts, batch.words.starts + shifts, batch.words.ends + shifts), is_last
