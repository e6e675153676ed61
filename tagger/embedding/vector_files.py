"""Reads the text files of word2vec, GloVe and fastText: on each line a word and its numbers."""

import os
import re
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

import numpy as np

from tagger.corpora.source import Block, Source
from tagger.embedding.spacy_vectors import installed_model, read_spacy_vectors
from tagger.embedding.vectors import Vectors
from tagger.embedding.word_lists import ResourceFile
from tagger.support.arrays import Floats, Offsets
from tagger.support.errors import TaggerError

_HEADER = re.compile(rb"\s*(\d{1,12})[ \t]+(\d{1,9})[ \t]*(?=\n)")
_BINARY = {
    rb"\xba\x16\x4f\x2f": "a binary fastText model. Give the .vec file that goes with it.",
    rb"\d+ \d+\n[^ \n]+ [ -~]{0,15}[^ -~\t\r\n]": (
        "word2vec's binary format. Save it as text, with gensim's save_word2vec_format(binary=False)."
    ),
}


def read_vectors(source: str | os.PathLike[str], *, encoding: str = "utf-8") -> Vectors:
    """Read word vectors. A word that a file repeats keeps its first vector.

    Args:
        source: A word2vec, GloVe or fastText text file, or the name or folder of a spaCy model.
        encoding: The file's encoding. By default UTF-8.

    Returns:
        The `Vectors`, for `cluster` or `train(vectors=...)`.
    """
    if Path(source).is_dir():
        return read_spacy_vectors(Path(source))
    if not Path(source).exists() and str(source).isidentifier():
        return read_spacy_vectors(installed_model(str(source)))
    return _read_text(_TextOnly(source, encoding))


class _TextOnly(ResourceFile):
    def decode(self, chunks: Iterator[bytes], encoding: str) -> Iterator[bytes]:
        first = next(chunks, b"")
        for opening, kind in _BINARY.items():
            if re.match(opening, first):
                raise TaggerError(f"{self.name}: this is {kind}")
        return super().decode(chain([first], chunks), encoding)


def _read_text(source: Source) -> Vectors:
    words, numbers, announced, dimensions = list[str](), bytearray(), 0, 0
    for block in source.blocks():
        if not dimensions and (header := _HEADER.match(block.data)):
            announced, dimensions = map(int, header.groups())
            block = block._replace(data=b"\n" * header[0].count(b"\n") + block.data[header.end() :])
        if block.data.isspace():
            continue
        dimensions = dimensions or _usual_width(block)
        found, matrix = _rows(block, dimensions)
        words += found
        numbers += matrix.tobytes()  # It grows in place, where joining arrays would take twice the memory.
    # A few files have a vector for the space, which reads as an empty word.
    first_rows = dict(zip(reversed(words), reversed(range(len(words))), strict=True))
    rows = np.array(sorted(row for word, row in first_rows.items() if word), np.int32)
    if not len(rows):
        raise TaggerError(f"{source.name}: the file has no word vectors. Give a word2vec, GloVe or fastText text file.")
    if len(words) < announced:
        raise TaggerError(
            f"{source.name}: has only {len(words):,} of the {announced:,} words that its first line announces. "
            "Fetch the whole file again or, if you shortened it yourself, remove that line."
        )
    matrix = np.frombuffer(numbers, np.float32).reshape(-1, dimensions)
    return Vectors([words[row] for row in rows.tolist()], rows, matrix)


def _parse(block: Block, dimensions: int) -> tuple[list[str], Offsets, Floats]:
    """For each line, its word, how many numbers it has, and the first `dimensions` of them."""
    from tagger.kernels.text.numerals import parse_rows

    data = np.frombuffer(block.data, np.uint8)
    starts = np.append(0, np.flatnonzero(data[:-1] == ord("\n")) + 1)
    ends, widths = np.empty_like(starts), np.empty_like(starts)
    matrix = np.empty((len(starts), dimensions), np.float32)
    parse_rows(data, ends, widths, matrix)
    bounds = zip(starts.tolist(), ends.tolist(), strict=True)
    return [block.data[start:end].strip(b" \t").decode() for start, end in bounds], widths, matrix


def _usual_width(block: Block) -> int:
    _, widths, _ = _parse(block, 0)
    return 1 + int(np.bincount(widths, minlength=2)[1:].argmax())


def _rows(block: Block, dimensions: int) -> tuple[list[str], Floats]:
    words, widths, matrix = _parse(block, min(dimensions, len(block.data)))  # A header may claim anything.
    lines_of_block = block.data.split(b"\n") if (widths > dimensions).any() else []
    for line in np.flatnonzero(widths > dimensions).tolist():  # A tab may end a word such as "route 66".
        word, _, numbers = lines_of_block[line].partition(b"\t")
        if len(numbers.split()) == dimensions:
            (_,), (widths[line],), (matrix[line],) = _parse(block._replace(data=b"_ " + numbers + b"\n"), dimensions)
            words[line] = word.decode()
    is_row = (widths > 0) | np.array(list(map(bool, words)))
    if (ragged := np.flatnonzero(is_row & (widths != dimensions))).size:
        raise _complaint(block, int(ragged[0]), dimensions)
    lines = np.flatnonzero(is_row)
    matrix = matrix[lines]
    if not (is_finite := np.isfinite(matrix).all(axis=1)).all():
        raise TaggerError(f"{block.place(lines[is_finite.argmin()])}: a number is too large. Mend or remove the line.")
    return [words[line] for line in lines.tolist()], matrix


def _complaint(block: Block, line: int, dimensions: int) -> TaggerError:
    fields = block.data.split(b"\n")[line].split()[1:]
    odd = next(
        (field for field in fields if not re.fullmatch(rb"[-+]?(\d+(\.\d*)?|\.\d+)([eE][-+]?\d+)?", field)), None
    )
    cause = f"found {len(fields)}" if odd is None else f"{odd.decode():.40} is no number"
    return TaggerError(
        f"{block.place(line)}: expected a word and its {dimensions} numbers, but {cause}. "
        "Mend the line, or give a word2vec, GloVe or fastText text file."
    )
