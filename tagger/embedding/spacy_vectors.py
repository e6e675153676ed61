"""Reads the vectors in a spaCy model's files. No pipeline is loaded, so none of the model's code runs."""

import json
from importlib.util import find_spec
from pathlib import Path

import numpy as np

from tagger.embedding.vectors import Vectors
from tagger.embedding.word_lists import is_word
from tagger.support.errors import TaggerError, needing

_PLACES = ("vectors", "vocab/vectors", "*/vocab/vectors")  # In a vocab folder, a model, and a model's package.
_REMEDY = "Give a model with word vectors, such as en_core_web_lg, or a text file of vectors."


def installed_model(name: str) -> Path:
    """The folder of a package, which is not imported."""
    package = find_spec(name)
    if package is None or not package.submodule_search_locations:
        raise TaggerError(f"{name}: no such file, and no installed spaCy model. Check the name, or install the model.")
    return Path(next(iter(package.submodule_search_locations)))


def read_spacy_vectors(folder: Path) -> Vectors:
    found = [file.parent for place in _PLACES for file in folder.glob(place) if file.with_name("key2row").is_file()]
    if not found:
        raise TaggerError(f"{folder}: the folder holds no spaCy model's vectors. {_REMEDY}")
    if len(found) > 1:
        names = ", ".join(sorted(str(vocab.parent) for vocab in found))
        raise TaggerError(f"{folder}: the folder holds several spaCy models. Name one of them: {names}")
    try:
        return _read_vocab(found[0])
    except TaggerError:
        raise
    except (OSError, EOFError, ValueError, TypeError, AttributeError, OverflowError) as error:
        raise TaggerError(f"{found[0]}: cannot read the model's vectors: {error}. Install it again.") from error


def _read_vocab(vocab: Path) -> Vectors:
    with needing("spacy"):
        from spacy.strings import get_string_id
        from spacy.symbols import IDS
        from srsly import read_msgpack

    settings = vocab / "vectors.cfg"
    if settings.exists() and json.loads(settings.read_bytes()).get("mode") == "floret":
        raise TaggerError(f"{vocab}: the model has floret vectors, which are of pieces of words. {_REMEDY}")
    row_of = read_msgpack(vocab / "key2row")
    strings = [*IDS, *json.loads((vocab / "strings.json").read_bytes())]  # IDS, such as "mark", go unsaved.
    words = list(filter(is_word, strings))
    keys = np.fromiter(map(get_string_id, words), np.uint64)
    _, spelled, places = np.intersect1d(keys, np.fromiter(row_of, np.uint64), return_indices=True)
    if not len(places):
        raise TaggerError(f"{vocab}: the model has no word vectors. {_REMEDY}")
    matrix = np.asarray(np.load(vocab / "vectors", mmap_mode="r"), np.float32)
    order = np.argsort(places)  # Keys go by frequency, but rows need not.
    rows = np.fromiter(row_of.values(), np.int32)[places[order]]
    if matrix.ndim != 2 or rows.min() < 0 or rows.max() >= len(matrix) or not np.isfinite(matrix.sum()):
        raise ValueError("its table is damaged")
    return Vectors([words[number] for number in spelled[order].tolist()], rows, matrix)
