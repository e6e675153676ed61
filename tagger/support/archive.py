"""The container of a model file: a zip of a JSON manifest and NumPy arrays. Nothing in it is code."""

import json
import re
import zipfile
import zlib
from collections.abc import Container, Mapping
from contextlib import nullcontext
from io import BytesIO
from os import SEEK_END, PathLike
from pathlib import Path
from typing import IO, Any

import numpy as np

from tagger.support.arrays import Array
from tagger.support.errors import TaggerError

FORMAT = 2  # What new files say. Files of format 1 are read too.
MAX_UNPACKED = 2 << 30
MAX_EXPANSION = 200
QUICK, THOROUGH = 2, 6  # Levels of compression.
MANIFEST = "manifest.json"
_HARMLESS_SIZE = 32 << 20
_SAMPLE = 1024
_ARRAY_HEADER = re.compile(
    rb"\x93NUMPY\x01\x00..\{'descr': '(?P<type>[<|][uif][1248])', "
    rb"'fortran_order': (?P<fortran>True|False), 'shape': \((?P<shape>[0-9, ]{0,40})\), \} *\n",
    re.DOTALL,
)


def archive_of(
    manifest: Mapping[str, Any], arrays: Mapping[str, Array], deflated: Container[str] = (), level: int = QUICK
) -> bytes:
    """The same content gives the same bytes: entries carry no date. `level` is zlib's, for the `deflated` arrays."""
    stream = BytesIO()
    with zipfile.ZipFile(stream, "w") as archive:
        text = json.dumps({"format": FORMAT, **manifest, "arrays": list(arrays)}, indent=1)
        archive.writestr(zipfile.ZipInfo(MANIFEST), text, zipfile.ZIP_DEFLATED)
        for name, array in arrays.items():
            np.lib.format.write_array(entry := BytesIO(), array, allow_pickle=False)
            method = zipfile.ZIP_DEFLATED if name in deflated else zipfile.ZIP_STORED
            archive.writestr(zipfile.ZipInfo(f"{name}.npy"), entry.getvalue(), method, level)
    if deflated and _expands_too_far(archive.infolist(), stream.tell()):  # It would be refused on reading.
        return archive_of(manifest, arrays)
    return stream.getvalue()


def read_entries(file: str | PathLike[str] | IO[bytes]) -> dict[str, bytes]:
    """All that a model's zip holds, be it ours or OpenNLP's."""
    try:
        with Path(file).open("rb") if isinstance(file, str | PathLike) else nullcontext(file) as stream:
            _check_start(stream.read(_SAMPLE))
            size = stream.seek(0, SEEK_END)
            with zipfile.ZipFile(stream) as archive:
                check_listing(archive.infolist(), size)
                return {entry.filename: archive.open(entry).read(entry.file_size + 1) for entry in archive.infolist()}
    except TaggerError:
        raise
    except OSError as error:
        raise TaggerError(f"cannot read the model: {error.strerror or error}") from error
    except (zipfile.BadZipFile, zlib.error, EOFError, OverflowError, RuntimeError, ValueError) as error:
        raise _not_a_model(error) from error


def _check_start(start: bytes) -> None:
    if not start.startswith(b"PK"):
        kind = "empty" if not start else "binary data" if 0 in start else "text"
        raise TaggerError(
            f"not a model file: it is {kind}. Expected a model from `tagger train`, or a .bin model of OpenNLP's."
        )


def check_listing(entries: list[zipfile.ZipInfo], file_size: int, what: str = "the model") -> None:
    """Refuse an archive whose list of entries is past the limits, before anything is unpacked."""
    if sum(entry.file_size for entry in entries) > MAX_UNPACKED:
        raise TaggerError(f"{what} unpacks to more than {MAX_UNPACKED >> 30} GB, which is the limit")
    if _expands_too_far(entries, file_size):
        raise TaggerError(f"{what} unpacks to more than {MAX_EXPANSION} times its size, which is the limit")
    if len({entry.filename for entry in entries}) < len(entries):
        raise ValueError("two entries have one name")
    if sum(entry.compress_size for entry in entries) > file_size:
        raise ValueError("its entries overlap")
    # Python unpacks the other methods with no regard to the size that was declared.
    if any(entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for entry in entries):
        raise ValueError("an entry is neither stored nor deflated")


def _expands_too_far(entries: list[zipfile.ZipInfo], file_size: int) -> bool:
    return sum(entry.file_size for entry in entries) > max(_HARMLESS_SIZE, MAX_EXPANSION * file_size)


def most_unpacked(file_size: int) -> int:
    return min(MAX_UNPACKED, max(_HARMLESS_SIZE, MAX_EXPANSION * file_size))


def read_archive(entries: Mapping[str, bytes]) -> tuple[dict[str, Any], dict[str, Array]]:
    if MANIFEST not in entries:
        raise TaggerError("not a model file: it is a zip with no manifest. Expected a model from `tagger train`.")
    try:
        manifest = json.loads(entries[MANIFEST])
        if type(manifest["format"]) is not int or manifest["format"] < 1:
            raise ValueError("it has no format number")
        if manifest["format"] > FORMAT:
            raise TaggerError(f"this model has format {manifest['format']}, from a newer release. Upgrade tagger.")
        # The zip's own list of entries has no checksum, so it could lose an array unnoticed.
        return manifest, {name: _array(entries[f"{name}.npy"]) for name in dict.fromkeys(manifest.pop("arrays"))}
    except TaggerError:
        raise
    except (EOFError, KeyError, RuntimeError, TypeError, ValueError) as error:
        raise _not_a_model(error) from error


def _not_a_model(error: Exception) -> TaggerError:
    return TaggerError(f"not a model file, or a damaged one ({error}). `tagger train` makes models.")


def _array(entry: bytes) -> Array:
    """The entry's own size decides how much memory is taken, whatever its header claims."""
    if not (header := _ARRAY_HEADER.match(entry)):
        raise ValueError("an entry is not an array of numbers")
    shape = tuple(map(int, re.findall(rb"\d+", header["shape"])))
    numbers = np.frombuffer(entry, header["type"].decode(), offset=header.end())
    return numbers.reshape(shape, order="F" if header["fortran"] == b"True" else "C").copy()
