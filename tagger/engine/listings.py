"""Makes a `Listed` attribute ready for its kernel."""

from typing import cast
from weakref import WeakKeyDictionary

import numpy as np

from tagger.engine.compiler import CompiledFeatures
from tagger.features.templates import Attribute, Listed
from tagger.features.wordlist import packed_text
from tagger.kernels.features.listings import Listing, fill_rows
from tagger.kernels.features.program import PLACE
from tagger.kernels.hashing import new_table
from tagger.support.arrays import Array
from tagger.text.strings import Strings, code_points

# Threads, folds and explanations share one index, which lasts as long as its generator.
_indexes = WeakKeyDictionary[Listed, Array]()


def listing_of(attribute: Attribute, compiled: CompiledFeatures, first_symbol: int) -> Listing:
    listed = cast(Listed, attribute.function)
    if listed not in _indexes:
        _indexes[listed] = _indexed(listed)
    spellings = np.array([compiled.attributes[Attribute(each, attribute.column)] for each in listed.spellings])
    number, column = compiled.attributes[attribute], compiled.columns[attribute.column]
    return Listing(number, column, spellings, _indexes[listed], np.ascontiguousarray(listed.codes), first_symbol)


def _indexed(listed: Listed) -> Array:
    chars = code_points(packed_text(listed.words))
    ends = np.flatnonzero(chars == 0)
    keys, table = Strings(chars, np.append(0, ends + 1)[:-1], ends).keys(), new_table(PLACE, len(ends))
    fill_rows(keys, np.ascontiguousarray(listed.rows), table)
    return table
