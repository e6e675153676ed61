"""The container of a model file: a zip of a JSON manifest and NumPy arrays. Nothing in it is code."""

import json
import zipfile
import zlib
from collections.abc import Mapping
from io import BytesIO
from os import PathLike
from typing import IO, Any

import numpy as np

from tagger.arrays import Array
from tagger.errors import TaggerError
from tagger.files import atomic_write

FORMAT = 1
MAX_UNPACKED = 2 << 30
MANIFEST = "manifest.json"


def write_archive(path: str | PathLike[str], manifest: Mapping[str, Any], arrays: Mapping[str, Array]) -> None:
    """The same content gives the same bytes: entries carry no date."""
    with atomic_write(path, "wb") as stream, zipfile.ZipFile(stream, "w") as archive:
        text = json.dumps({"format": FORMAT, **manifest, "arrays": list(arrays)}, indent=1)
        archive.writestr(zipfile.ZipInfo(MANIFEST), text, zipfile.ZIP_DEFLATED)
        for name, array in arrays.items():
            with archive.open(zipfile.ZipInfo(f"{name}.npy"), "w", force_zip64=True) as entry:
                np.lib.format.write_array(entry, array, allow_pickle=False)


def read_entries(file: str | PathLike[str] | IO[bytes]) -> dict[str, bytes]:
    """All that a model's zip holds, be it ours or OpenNLP's."""
    try:
        with zipfile.ZipFile(file) as archive:
            if sum(entry.file_size for entry in archive.infolist()) > MAX_UNPACKED:
                raise TaggerError(f"the model unpacks to more than {MAX_UNPACKED >> 30} GB, which is the limit")
            return {entry.filename: archive.open(entry).read(entry.file_size + 1) for entry in archive.infolist()}
    except TaggerError:
        raise
    except OSError as error:
        raise TaggerError(f"cannot read the model: {error.strerror or error}") from error
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError) as error:
        raise _not_a_model(error) from error


def read_archive(entries: Mapping[str, bytes]) -> tuple[dict[str, Any], dict[str, Array]]:
    try:
        manifest = json.loads(entries[MANIFEST])
        if manifest["format"] > FORMAT:
            raise TaggerError(f"this model has format {manifest['format']}, from a newer release. Upgrade tagger.")
        # The zip's own list of entries has no checksum, so it could lose an array unnoticed.
        return manifest, {name: _array(entries[f"{name}.npy"]) for name in manifest.pop("arrays")}
    except TaggerError:
        raise
    except (EOFError, KeyError, RuntimeError, TypeError, ValueError) as error:
        raise _not_a_model(error) from error


def _not_a_model(error: Exception) -> TaggerError:
    return TaggerError(f"not a model file, or a damaged one ({error}). `tagger train` makes models.")


def _array(entry: bytes) -> Array:
    """From a whole entry, so that its checksum has passed before its header is believed."""
    return np.lib.format.read_array(BytesIO(entry), allow_pickle=False)
