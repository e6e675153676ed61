"""CQDB, the string table in CRFsuite's files: a header, the strings, 256 hash tables, and each id's place."""

import struct
from collections.abc import Sequence

import numpy as np

from tagger.support.arrays import Array, offsets_of

_HEADER = struct.Struct("<4s5I")  # Name, size, flags, byte order mark, count, and where the places by id are.
_RECORD = struct.Struct("<2I")  # Id, and the size of the string that follows, with its NUL.
_BYTE_ORDER = 0x62445371
_TABLES = 256
_BLOCK = 12  # Bytes that the hash takes at a time.


def read_strings(file: bytes, start: int, count: int) -> list[str]:
    """Read a table's strings in order of id. Raises ValueError or struct.error if the table is damaged."""
    name, size, _, byte_order, listed, index = _HEADER.unpack_from(file, start)
    if (name, byte_order, listed) != (b"CQDB", _BYTE_ORDER, count):
        raise ValueError("a string table is missing")
    table, strings = file[start : start + size], []
    room = len(table)  # Strings that overlap could fill any amount of memory.
    for expected, place in enumerate(struct.unpack_from(f"<{count}I", table, index)):
        number, length = _RECORD.unpack_from(table, place)
        end, room = place + _RECORD.size + length - 1, room - length
        if number != expected or not length or room < 0 or table[end : end + 1] != b"\0":
            raise ValueError("a string is damaged")
        strings.append(table[place + _RECORD.size : end].decode(errors="surrogateescape"))
    if len(set(strings)) < count:
        raise ValueError("a string is listed twice")
    return strings


def string_table(strings: Sequence[str]) -> bytes:
    keys = [string.encode(errors="surrogateescape") + b"\0" for string in strings]
    records = [_RECORD.pack(number, len(key)) + key for number, key in enumerate(keys)]
    places = _HEADER.size + 8 * _TABLES + offsets_of(map(len, records))
    hashes = _hashes(keys)
    sizes = 2 * np.bincount(hashes % _TABLES, minlength=_TABLES)
    bounds = offsets_of(sizes)
    slots = np.zeros((bounds[-1], 2), "<u4")
    slots[_probe(hashes.tolist(), bounds.tolist())] = np.stack([hashes, places[:-1]], axis=1)
    directory = np.stack([np.where(sizes, places[-1] + 8 * bounds[:-1], 0), sizes], axis=1).astype("<u4")
    index = int(places[-1]) + slots.nbytes
    header = _HEADER.pack(b"CQDB", index + 4 * len(keys), 0, _BYTE_ORDER, len(keys), index if keys else 0)
    return b"".join([header, directory.tobytes(), *records, slots.tobytes(), places[:-1].astype("<u4").tobytes()])


def _probe(hashes: list[int], bounds: list[int]) -> list[int]:
    """Each key's slot. The low byte of a hash chooses the table, and the rest where to start looking in it."""
    taken: dict[int, None] = {}
    for code in hashes:
        step, table = divmod(code, _TABLES)
        while (slot := bounds[table] + step % (bounds[table + 1] - bounds[table])) in taken:
            step += 1
        taken[slot] = None
    return list(taken)


def _hashes(keys: Sequence[bytes]) -> Array:
    """Bob Jenkins's lookup3 with a seed of 0, on all keys of one length at once."""
    lengths, hashes = np.fromiter(map(len, keys), np.int64, len(keys)), np.empty(len(keys), np.uint32)
    for length in np.unique(lengths).tolist():
        chosen, padding = np.flatnonzero(lengths == length), bytes(-length % _BLOCK)
        words = np.frombuffer(b"".join(keys[k] + padding for k in chosen.tolist()), "<u4")
        *blocks, last = words.reshape(len(chosen), -1, 3).transpose(1, 2, 0)
        state = np.full((3, len(chosen)), 0xDEADBEEF + length, np.uint32)
        for block in blocks:
            state += block
            for step, bits in enumerate((4, 6, 8, 16, 19, 4)):
                a, b, c = (state[(step + k) % 3] for k in range(3))
                a[:] = (a - c) ^ _rotated(c, bits)
                c += b
        state += last
        for step, bits in enumerate((14, 11, 25, 16, 4, 14, 24)):
            b, c = state[(step + 1) % 3], state[(step + 2) % 3]
            c[:] = (c ^ b) - _rotated(b, bits)
        hashes[chosen] = state[2]
    return hashes


def _rotated(words: Array, bits: int) -> Array:
    return words << bits | words >> (32 - bits)
