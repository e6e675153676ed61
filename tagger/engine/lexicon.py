"""The distinct strings met so far, each with its attributes computed once."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import chain
from typing import Any, cast
from weakref import WeakKeyDictionary

import numpy as np

from tagger.engine.compiler import CompiledFeatures
from tagger.features.custom import blaming_the_generator, values_of
from tagger.features.templates import MOST_WINDOWS, Attribute, Listed, Matching, Spelling
from tagger.features.utf16 import affix
from tagger.features.wordlist import packed_text
from tagger.kernels.features.lexicon import KEYS_AHEAD, append_values, assign_values, intern
from tagger.kernels.features.listings import Listing, assign_listed, fill_rows
from tagger.kernels.features.program import HASHED, PLACE, SIZES, VALUE, WORDS, Entries
from tagger.kernels.hashing import new_table
from tagger.kernels.jit import Direct
from tagger.support.arrays import Array, lazy_zeros, offsets_of, with_room
from tagger.text.strings import Strings, code_points

# Threads, folds and explanations share one index, which lasts as long as its generator.
_indexes = WeakKeyDictionary[Listed, Array]()


class Lexicon:
    """Holds up to `capacity` entries; its owner has it `forget` them before that is reached."""

    def __init__(self, compiled: CompiledFeatures, capacity: int) -> None:
        self._compiled, self._capacity, self._intern = compiled, capacity, Direct(intern)
        self._table, self._keys = new_table(PLACE, capacity), np.zeros(KEYS_AHEAD, np.uint64)
        self._functions: list[list[tuple[int, Callable[[str], Any]]]] = [[] for _ in compiled.columns]
        for attribute, number in compiled.attributes.items():
            if not isinstance(attribute.function, Spelling | Listed):
                self._functions[compiled.columns[attribute.column]].append((number, attribute.function))
        self._in_units = [
            (number, partial(affix, first=attribute.function.first, last=attribute.function.last))
            for attribute, number in compiled.attributes.items()
            if isinstance(attribute.function, Spelling) and attribute.function.utf16
        ]
        self.has_lists, self._text_columns = False, len(compiled.columns) - 1
        values = min(capacity, 1 << 17) * len(compiled.attributes)
        self.entries = Entries(
            np.zeros(1, SIZES),
            np.zeros((capacity, 2), np.uint32),
            lazy_zeros((capacity, len(compiled.attributes), 2), np.uint32),
            lazy_zeros((len(compiled.attributes), capacity), HASHED),
            np.array([MOST_WINDOWS if getattr(each.function, "window", None) else 1 for each in compiled.attributes]),
            np.empty(values, VALUE),
            np.empty(4 * values, np.uint32),
        )
        self._sizes = self.entries.sizes.view(np.int64).data  # Quicker to read from Python than the record.
        self._append_values(list(compiled.constants))
        self._listings = [
            _listing_of(attribute, compiled, self._append_values(attribute.function.symbols))
            for attribute in compiled.attributes
            if isinstance(attribute.function, Listed)
        ]
        for listing in self._listings:
            self.entries.most_values[listing.attribute] = listing.codes.shape[1]
        for edge, entry in compiled.edges.items():
            if edge:
                column, constant = edge
                self.entries.sources[entry], self.entries.cells[entry] = column, (constant, constant + 1)
                self.entries.firsts[:, entry] = self.entries.values[["hash", "power"]][constant]
        self.entries.sizes["entries"] = len(compiled.edges)
        self._empty_sizes, self._empty_characters = self.entries.sizes.copy(), self._sizes[2]

    def forget(self) -> None:
        """Drop all that was added, in place: memory that is freed and asked for again fragments, and so grows."""
        added = slice(len(self._compiled.edges), self._sizes[0])
        self._table["key"] = self.entries.cells[added] = self.entries.firsts[:, added] = 0
        self.entries.sizes[:] = self._empty_sizes

    def usage(self) -> tuple[int, int]:
        """For how many more tokens there is room in every column, and how many characters the added values have."""
        sizes = self._sizes
        return (self._capacity - sizes[0]) // self._text_columns, sizes[2] - self._empty_characters

    def add(self, column: int, strings: Strings, out: Array) -> None:
        """Write each string's entry to out[column]."""
        compiled, known, done = self._compiled, self._sizes[0], 0
        chars, starts, ends = strings.contiguous()
        table, keys, rules, maps, run = self._table, self._keys, compiled.spellings, compiled.maps, self._intern.call
        while (done := run(self.entries, table, keys, rules, maps, column, chars, starts, ends, out, done)) < len(ends):
            blocker = chars[starts[done] : ends[done]]
            compiled.learn_characters(set(blocker[compiled.maps[blocker, 0] == 0].tolist()))
            most = self.entries.most_values[compiled.spellings["attribute"]].sum()
            self._reserve(most, most * len(blocker))
        if self._sizes[0] == known:
            return
        for listing in self._listings:
            if listing.column == column:
                self._reserve((self._sizes[0] - known) * listing.codes.shape[1], 0)
                assign_listed(self.entries, listing, known)
        functions, in_units = self._functions[column], self._in_units if column == WORDS else []
        if functions or in_units:
            new = strings.take(self.entries.sources[known : self._sizes[0], 1]).packed()
            self._compute(functions, new.tolist() if functions else [], known)
            if in_units:  # The kernel counted code points, which is the same for all words but these.
                for word in np.unique(np.searchsorted(new.ends, np.flatnonzero(new.chars > 0xFFFF), "right")).tolist():
                    self._compute(in_units, new.take(slice(word, word + 1)).tolist(), known + word)

    def _compute(self, functions: Sequence[tuple[int, Callable[[str], Any]]], words: list[str], first: int) -> None:
        """The attributes that are Python functions, for the entries from `first` on."""
        for number, function in functions:
            with blaming_the_generator():
                results: list[Any] = (
                    function.of_each(words) if isinstance(function, Matching) else list(map(function, words))
                )
                lists = None if set(map(type, results)) == {str} else list(map(values_of, results))
            if lists is None:
                offsets = np.arange(len(results) + 1)
            else:
                results, offsets = list(chain.from_iterable(lists)), offsets_of(map(len, lists))
                self.has_lists = True
            offsets += self._append_values(results)
            assign_values(self.entries, number, first, offsets)

    def _append_values(self, texts: Sequence[str]) -> int:
        strings, first = Strings.of(texts), self._sizes[1]
        self._reserve(len(texts), len(strings.chars))
        append_values(self.entries, self._compiled.maps, *strings)
        return first

    def _reserve(self, values: int, chars: int) -> None:
        self.entries = self.entries._replace(
            values=with_room(self.entries.values, self._sizes[1] + values),
            chars=with_room(self.entries.chars, self._sizes[2] + chars),
        )


def _listing_of(attribute: Attribute, compiled: CompiledFeatures, first_symbol: int) -> Listing:
    """Make a `Listed` attribute ready for its kernel."""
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
