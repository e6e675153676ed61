"""Reads a user's XML feature descriptor, with the resources that it names."""

from pathlib import Path

from tagger.features.templates import Generator
from tagger.opennlp.descriptor_parser import Resources, parse_descriptor
from tagger.opennlp.embedded import EmbeddedTagger
from tagger.opennlp.feature_sets import REFERENCE, Version
from tagger.support.errors import TaggerError


def read_descriptor(xml: bytes, resources: Resources, version: Version = REFERENCE) -> Generator:
    """Make the generators of a descriptor. `resources` gives the file that a `dict` or `model` parameter names."""
    return parse_descriptor(xml, resources, EmbeddedTagger.of, version)


def read_descriptor_file(path: Path, resources: Path | None = None) -> Generator:
    """Read a descriptor whose resources lie beside it, or in the folder `resources`."""
    try:
        return read_descriptor(path.read_bytes(), files_in(resources or path.parent))
    except OSError as error:
        raise TaggerError(f"{path}: {error.strerror}") from error
    except TaggerError as error:
        raise TaggerError(f"{path}: {error}") from error


def files_in(folder: Path) -> Resources:
    def read(name: str) -> bytes:
        if Path(name).name != name or not (folder / name).is_file():
            raise TaggerError(f"the folder {folder} has no such file")
        return (folder / name).read_bytes()

    return read
