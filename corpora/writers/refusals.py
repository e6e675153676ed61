"""What writers refuse, because it could not be read back."""

import re

from tagger.corpora.column import Column
from tagger.corpora.corpus import Corpus
from tagger.corpora.writers.passage import Passage
from tagger.support.errors import TaggerError

NOT_A_FIELD = r"[\t\n\r\0\ud800-\udfff]|\A(?: |\Z)| \Z"  # Between tabs.
NOT_A_WORD = NOT_A_FIELD + "| "  # Between spaces.


def refuse(tokens: Corpus | Passage, column: Column, pattern: str, format: str) -> None:
    if (token := column.first(re.compile(pattern).search)) is not None:
        raise TaggerError(
            f"{tokens.place(token)}: {column[token]!r:.80} could not be read back from the {format} format. "
            "Change it, or choose another format."
        )
