"""The arrays in which kernels see a feature set, the words met so far, and the text at hand."""

from typing import NamedTuple

import numpy as np

from tagger.support.arrays import Array, Chars, Hashes

# When a template can run. A token ref carries the bits of all the templates that read it.
FOLDED = 1  # It reads one token, so it runs once per distinct word.
LOCAL = 2  # It reads several tokens of the sentence.
DOCUMENT = 4  # It gives nothing unless the document has other sentences.
ADAPTIVE = 8  # It reads the outcomes of earlier sentences.
HISTORY = 16  # It reads earlier outcomes of this sentence.
# A template of the HISTORY stage is also of one of these.
SHARED = 32  # It gives the same features to all hypotheses with the same last label.
OWN = 64

PREVIOUS, NEXT, FIRST = range(3)
WORDS, OUTCOMES = range(2)  # The columns that every program has.
NOTHING = 0  # The lexicon entry that has no values.
NONE = -1
BLOCK = 256  # Templates run over this many tokens at a time, which keeps their scratch space in the fastest cache.


def record(**fields: str) -> np.dtype[np.void]:
    return np.dtype(list(fields.items()), align=True)


# Indices are unsigned wherever they can be: Numba then drops its test for negative ones.
SPELLING = record(
    attribute="u4", column="u4", rewrite="u4", initial="u4", first="i4", last="i4", window="i4", collapse="?"
)
LINK = record(direction="u4", key="u4", match="u4", mid_sentence="?")
TOKEN_REF = record(
    column="u4",
    offset="i4",
    link="i4",
    link_offset="i4",
    before="u4",
    after="u4",
    unlinked="u4",
    stale="?",
    stages="u4",
    fold="i4",
)
SLOT = record(ref="u4", attribute="u4", tail="u4")
TEMPLATE = record(head="u4", first_slot="u4", end_slot="u4", stage="u4", fold="u4")
VALUE = record(hash="u8", power="u8", start="u4", end="u4")
HASHED = record(hash="u8", power="u8")
PLACE = record(key="u8", id="u4")
SIZES = record(entries="i8", values="i8", chars="i8", folded="i8")


class Program(NamedTuple):
    """A template is its head, then for each slot a value and the slot's tail. Heads and tails are lexicon values."""

    templates: Array
    slots: Array
    token_refs: Array  # The distinct places, relative to a token, that slots read.
    links: Array


class Entries(NamedTuple):
    """One entry per distinct string of a column, with the values of its attributes."""

    sizes: Array  # One record: how much of each array is in use.
    sources: Array  # [entries, 2]: the column, and which string of its batch the entry was made for.
    cells: Array  # [entries, attributes, 2]: a range of `values`.
    firsts: Array  # [attributes, entries]: each range's first value again, close to its like. Power 0 if it has none.
    most_values: Array  # [attributes]: the longest range, or 1.
    values: Array
    chars: Chars  # The values' text.


class Layout(NamedTuple):
    """The tokens of the current batch, as lexicon entries and links between them."""

    entries: Array  # [columns, tokens]
    bounds: Array  # [tokens, 2]: where the token's sentence starts and ends.
    links: Array  # [links, tokens]: the token that each link leads to, or NONE.
    seen: Array  # Scratch table for finding links.


class Scratch(NamedTuple):
    """Where templates run over a block of items: tokens, lexicon entries or beam hypotheses."""

    subjects: Array  # [BLOCK]: which token, entry or hypothesis each item is.
    entries: Array  # [token refs, BLOCK]: the entry that each item has at each token ref.
    items: Array  # [capacity]: the item that each feature belongs to.
    keys: Hashes
    alive: Array  # 1 while every slot so far has had a value, else 0.
