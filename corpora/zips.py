"""A zip of data files, such as doccano's download, as a temporary folder."""

import atexit
import zipfile
import zlib
from functools import cache
from pathlib import Path
from shutil import rmtree
from tempfile import mkdtemp

from tagger.corpora.source import ZIP_OF_FOLDER
from tagger.support.archive import check_listing
from tagger.support.errors import TaggerError


def unpacked(path: Path) -> Path:
    """Unpack a zip into a temporary folder, which lasts until the program ends."""
    status = path.stat()
    folder = _unpacked(path.absolute(), status.st_size, status.st_mtime_ns)
    ZIP_OF_FOLDER[str(folder)] = str(path)
    return folder


@cache
def _unpacked(path: Path, size: int, changed: int) -> Path:
    try:
        with zipfile.ZipFile(path) as archive:
            check_listing(archive.infolist(), size, f"{path}: the zip")
            parent = mkdtemp(prefix="tagger-")
            atexit.register(rmtree, parent, ignore_errors=True)
            (folder := Path(parent, path.name)).mkdir()
            archive.extractall(folder)
    except TaggerError:
        raise
    except (zipfile.BadZipFile, zlib.error, EOFError, OSError, OverflowError, RuntimeError, ValueError) as error:
        raise TaggerError(f"{path}: cannot unpack the zip ({error!s:.200}). Unpack it, and name the folder.") from None
    return folder
