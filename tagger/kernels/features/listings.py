"""Gives new words the attribute that a table lists for them."""

from typing import NamedTuple

from tagger.kernels.features.lexicon import assign
from tagger.kernels.features.program import Entries
from tagger.kernels.hashing import EMPTY, find, home, key_of
from tagger.kernels.jit import kernel
from tagger.kernels.simd import prefetch
from tagger.support.arrays import Array, Hashes

_AHEAD = 16


class Listing(NamedTuple):
    attribute: int
    column: int
    spellings: Array  # The attributes to look up, in turn.
    rows: Array  # A hash table from word to row.
    codes: Array
    first_symbol: int  # Among the lexicon's values.


@kernel
def fill_rows(keys: Hashes, rows: Array, table: Array) -> None:
    """Enter each key's row in a hash table. Of equal keys, the first counts."""
    for i in range(len(keys)):
        prefetch(table, home(len(table), keys[min(i + _AHEAD, len(keys) - 1)]), 0)
        place = table[find(table, keys[i])]
        if place.key == EMPTY:
            place.key, place.id = keys[i], rows[i]


@kernel
def assign_listed(lexicon: Entries, listing: Listing, first_entry: int) -> None:
    """Give the entries from `first_entry` on their values from a word list. The caller has made room."""
    sizes, table = lexicon.sizes[0], listing.rows
    for entry in range(first_entry, sizes.entries):
        ahead = lexicon.firsts[listing.spellings[0], min(entry + _AHEAD, sizes.entries - 1)]
        prefetch(table, home(len(table), key_of(ahead.hash)), 0)
        start = sizes.values
        for spelling in listing.spellings:
            place = table[find(table, key_of(lexicon.firsts[spelling, entry].hash))]
            if place.key != EMPTY:
                for code in listing.codes[place.id]:
                    if code:
                        lexicon.values[sizes.values] = lexicon.values[listing.first_symbol + code - 1]
                        sizes.values += 1
                break
        if sizes.values > start:
            assign(lexicon, entry, listing.attribute, start, sizes.values)
