"""The raw texts that a corpus was cut from, kept so that they can be written back unchanged."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from tagger.arrays import Offsets, offsets_of


class Texts(NamedTuple):
    strings: Sequence[str]
    token_offsets: Offsets  # Which tokens each text has.
    starts: Offsets  # Per token, in characters of its own text.
    ends: Offsets

    @classmethod
    def concatenate(cls, parts: Sequence["Texts | None"]) -> "Texts | None":
        known = [part for part in parts if part is not None]
        if len(known) < len(parts):
            return None
        return cls(
            [string for part in known for string in part.strings],
            offsets_of(np.concatenate([np.diff(part.token_offsets) for part in known])),
            np.concatenate([part.starts for part in known]),
            np.concatenate([part.ends for part in known]),
        )
