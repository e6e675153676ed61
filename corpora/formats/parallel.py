"""Two files of one shape: the words in one, and their labels in the other."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from tagger.corpora import faults
from tagger.corpora.corpus import Corpus
from tagger.corpora.registry import Bundle, Format, Options
from tagger.corpora.source import Source
from tagger.corpora.tables.lines import sentence_per_line, spaces
from tagger.corpora.writers.joining import gaps, join_utf8
from tagger.corpora.writers.passage import Passage
from tagger.corpora.writers.writer import NOT_A_WORD, Writer
from tagger.support.arrays import ranges
from tagger.support.errors import TaggerError

PARTNERS = [
    *((words, labels) for words in ("words", "tokens", "sentences", "text") for labels in ("labels", "tags")),
    ("seq.in", "seq.out"),
]
REMEDY = "Name the words' file, such as train.words beside train.labels; or both files, with --format parallel."


def renamed(path: Path, old: str, new: str) -> Path | None:
    name, count = re.subn(rf"(?<![^\W_]){re.escape(old)}(?![^\W_])", new, path.name, count=1)
    return path.with_name(name) if count else None


def claim(path: Path) -> Sequence[Path]:
    for words, labels in PARTNERS:
        for first, second in ((path, renamed(path, words, labels)), (renamed(path, labels, words), path)):
            if first and second and first.is_file() and second.is_file():
                return [first, second]
    return []


def read(files: Sequence[Path], encoding: str, options: Options) -> tuple[Corpus, str]:
    (rows, words), (label_rows, labels) = (sentence_per_line(Source(file, encoding)) for file in files)
    sentences, label_sentences = rows.sentence_offsets(), label_rows.sentence_offsets()
    if len(sentences) > len(words) and len(label_sentences) > len(labels):  # A token a line.
        rows, label_rows = (each._replace(breaks=each.marks, marks=each.marks[:0]) for each in (rows, label_rows))
        sentences, label_sentences = rows.sentence_offsets(), label_rows.sentence_offsets()
    shared = min(len(sentences), len(label_sentences)) - 1
    sizes, label_sizes = np.diff(sentences)[:shared], np.diff(label_sentences)[:shared]
    faults.report(
        np.flatnonzero(sizes != label_sizes),
        lambda at: (
            f"{rows.file}:{rows.tokens[sentences[at]]}: {sizes[at]:,} words, but {label_rows.file}:"
            f"{label_rows.tokens[label_sentences[at]]} has {label_sizes[at]:,} labels. Give each word one label; "
            "if the files are no pair, name the --format."
        ),
    )
    for longer, offsets, shorter in ((rows, sentences, label_rows), (label_rows, label_sentences, rows)):
        if len(offsets) > shared + 1:
            raise TaggerError(
                f"{longer.file}:{longer.tokens[offsets[shared]]}: {shorter.file} has ended. Add what it lacks."
            )
    corpus = rows.corpus(words, labels, {})
    if len(sound := np.flatnonzero(sizes == label_sizes)) < shared:
        labels = labels.take(ranges(label_sentences[sound], sizes[sound]))
        corpus = replace(rows.corpus(words, None, {}).select(sound), labels=labels)
    return corpus, f"labels from {label_rows.file}"


def write(passage: Passage, path: Path) -> Mapping[Path, bytes]:
    partner = next(filter(None, (renamed(path, *pair) for pair in PARTNERS)), None)
    paths = (path, partner) if partner else (Path(f"{path}.words"), Path(f"{path}.labels"))
    if (old := [file for file in paths if file != path and file.is_file()]) and not is_pair(paths):
        raise TaggerError(f"{old[0]} would be replaced, and is no half of an earlier pair. Move it, or name another.")
    between = spaces(passage)
    if passage.size == len(passage.sentences) - 1:  # Lines of one word each would be taken for a token a line.
        between = gaps(passage.size, "\n\n", passage.sentences[-1:])
    return {paths[0]: join_utf8(passage.words, between), paths[1]: join_utf8(passage.layers[-1].labels, between)}


def is_pair(paths: Sequence[Path]) -> bool:
    """Whether both files are there, with equally many items on each line."""
    if not all(path.is_file() and path.stat().st_size for path in paths):
        return False
    words, labels = (np.diff(sentence_per_line(Source(path, "latin-1"))[0].sentence_offsets()) for path in paths)
    return np.array_equal(words, labels)


writer = partial(Writer, not_in_word=NOT_A_WORD, not_in_label=NOT_A_WORD, needs_labels=True)
FORMAT = Format.of_files("parallel", Bundle(claim, read, write, is_pair=True), REMEDY, writer, suffixes=[".words"])
