"""What a model tags in one go: whole documents, with no Python object per token."""

from collections.abc import Mapping
from typing import NamedTuple

from tagger.arrays import Offsets
from tagger.strings import Strings


class Batch(NamedTuple):
    words: Strings
    sentence_offsets: Offsets  # Into tokens.
    document_offsets: Offsets  # Into sentences.
    columns: Mapping[str, Strings]  # Further inputs, such as "pos".
