"""A block of text cut into lines and fields with NumPy, with no Python object per field."""

import re

import numpy as np

from tagger.corpora.column import Column, renumber
from tagger.corpora.source import Block
from tagger.support.arrays import Array, Flags, Ids, Offsets, offsets_of, ranges

TAB, NEWLINE, SPACE = b"\t\n "
SPACE_FIELD = re.compile(rb"(?<![^\t\n]) +\t")
HASH_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)
KEY_BYTES = 8
KEY_MASKS = np.array([(1 << 8 * size) - 1 for size in range(KEY_BYTES + 1)], np.uint64)


class Grid:
    """Field f is `data[starts[f]:ends[f]]`; line n has `widths[n]` fields, from field `firsts[n]` on.

    Runs of tabs part fields, and so do runs of spaces unless `tabs_only`. No field is empty or has a space at its edge.
    """

    def __init__(self, block: Block, *, tabs_only: bool) -> None:
        data = self.load(block)
        parts = (data == TAB) | (data == NEWLINE)
        if not tabs_only:
            parts |= data == SPACE
        ends = np.flatnonzero(parts)
        starts = np.concatenate([[0], ends[:-1] + 1])
        line_closers = np.flatnonzero(data.take(ends) == NEWLINE)
        self.line_ends: Offsets = ends[line_closers]
        if tabs_only and ((data.take(starts) == SPACE).any() or (data.take(ends - 1) == SPACE).any()):
            solid = np.concatenate([[-1], np.flatnonzero(data != SPACE)])
            starts, ends = solid[np.searchsorted(solid, starts)], solid[np.searchsorted(solid, ends) - 1] + 1
        filled = ends > starts
        self.starts: Offsets = starts[filled]
        self.ends: Offsets = ends[filled]
        fields_so_far = line_closers + 1 - np.searchsorted(np.flatnonzero(~filled), line_closers, side="right")
        self.widths: Offsets = np.diff(fields_so_far, prepend=0)
        self.firsts: Offsets = fields_so_far - self.widths

    def load(self, block: Block) -> Array:
        self.block = block
        padded = block.data + bytes(KEY_BYTES)
        self.bytes: Array = np.frombuffer(padded, np.uint8)[:-KEY_BYTES]
        self._eight_bytes_at: Array = np.ndarray(len(self.bytes), "<u8", padded, strides=(1,))
        return self.bytes

    def line(self, number: int) -> str:
        return self.block.data[self._line_start(number) : self.line_ends[number]].strip().decode()

    def opens_with_tab(self, number: int) -> bool:
        return self.block.data[self._line_start(number)] == TAB

    def _line_start(self, number: int) -> int:
        return int(self.line_ends[number - 1]) + 1 if number else 0

    def keep_space_fields(self, lines: Array) -> None:
        """In each of these lines, a space that stands alone before a tab becomes a field."""
        bounds = {number: (self._line_start(number), self.line_ends[number]) for number in lines.tolist()}
        found = {at: space.start() for at in bounds if (space := SPACE_FIELD.search(self.block.data, *bounds[at]))}
        if found:
            starts = np.array(list(found.values()))
            slots = np.searchsorted(self.starts, starts)
            self.starts, self.ends = np.insert(self.starts, slots, starts), np.insert(self.ends, slots, starts + 1)
            self.widths[list(found)] += 1
            self.firsts = offsets_of(self.widths)[:-1]

    def join_last_fields(self, lines: Array, width: int) -> None:
        """In each of these lines, field number `width` runs to the line's end."""
        self.ends[self.firsts[lines] + width - 1] = self.ends[self.firsts[lines] + self.widths[lines] - 1]
        self.widths[lines] = width

    def lines_opening(self, *prefixes: bytes) -> list[Flags]:
        """For each prefix of up to 8 bytes, which lines open with it."""
        filled = self.widths > 0
        openings = np.zeros(len(filled), np.uint64)
        openings[filled] = self._eight_bytes_at[self.starts[self.firsts[filled]]]
        return [openings & KEY_MASKS[len(prefix)] == int.from_bytes(prefix, "little") for prefix in prefixes]

    def column(self, fields: Array) -> Column:
        """The text of these fields.

        Text has no zero byte, so a short field's own bytes are an exact key. A longer one is numbered through
        a dictionary, and its key opens with a zero byte.
        """
        starts, ends = self.starts[fields], self.ends[fields]
        lengths = ends - starts
        keys = self._eight_bytes_at[starts] & KEY_MASKS.take(lengths, mode="clip")
        long = np.flatnonzero(lengths > KEY_BYTES)
        numbers = Column.of(self._texts(starts[long], ends[long])).ids + 1  # The key 0 is the empty field's.
        keys[long] = numbers.astype(np.uint64) << np.uint64(8)
        firsts, ids = number_keys(keys)
        return Column(self._texts(starts[firsts], ends[firsts]), ids)

    def _texts(self, starts: Array, ends: Array) -> list[str]:
        sizes = ends - starts + 1
        text = self.bytes.take(ranges(starts, sizes))
        text[np.cumsum(sizes) - 1] = NEWLINE
        return text.tobytes().decode().split("\n")[:-1]

    def spliced(self, starts: Array, ends: Array, texts: Column) -> bytes:
        """The block with each `data[start:end]` replaced by a text. The ranges are in order."""
        encoded = [text.encode() for text in texts.vocabulary]
        offsets = offsets_of(map(len, encoded))
        sizes = np.diff(offsets).take(texts.ids)
        kept_sizes = np.append(starts, len(self.bytes)) - np.append(0, ends)
        kept = self.bytes if np.array_equal(starts, ends) else self.bytes[alternate(kept_sizes, ends - starts)]
        is_old = alternate(kept_sizes, sizes)
        result = np.empty(len(is_old), np.uint8)
        result[is_old] = kept
        result[~is_old] = np.frombuffer(b"".join(encoded), np.uint8).take(ranges(offsets.take(texts.ids), sizes))
        return result.tobytes()


class Slices(Grid):
    """Stretches of a text, given by offsets in characters, as fields. They may hold any character."""

    def __init__(self, text: str, starts: Offsets, ends: Offsets) -> None:
        self._data = data = text.encode(errors="surrogatepass")
        padded = self.load(Block("", 1, data.replace(b"\0", b"\xff") + b" "))  # UTF-8 has no such byte.
        self.starts, self.ends = starts, ends
        if len(data) > len(text):
            places = np.flatnonzero(padded & 0xC0 != 0x80)
            self.starts, self.ends = places[starts], places[ends]

    def _texts(self, starts: Array, ends: Array) -> list[str]:
        data, bounds = self._data, zip(starts.tolist(), ends.tolist(), strict=True)
        return [data[start:end].decode("utf-8", "surrogatepass") for start, end in bounds]


def number_keys(keys: Array) -> tuple[Array, Ids]:
    """As `renumber`, for any 64-bit keys. One pass through a hash table leaves only the keys that collide to sort."""
    bits = min(len(keys).bit_length() + 1, 16)
    slots = ((keys * HASH_MULTIPLIER) >> np.uint64(64 - bits)).view(np.int64)
    table = np.empty(1 << bits, np.uint64)
    table[slots] = keys
    evicted = np.flatnonzero(table.take(slots) != keys)
    distinct, ranks = np.unique(keys[evicted], return_inverse=True)
    slots[evicted] = len(table) + ranks
    return renumber(slots, len(table) + len(distinct))


def alternate(true_runs: Array, false_runs: Array) -> Flags:
    """Runs of True and False in turn, opening and closing with True."""
    sizes = np.empty(len(true_runs) + len(false_runs), np.int64)
    sizes[0::2], sizes[1::2] = true_runs, false_runs
    return np.repeat(np.arange(len(sizes)) & 1 == 0, sizes)
