"""Two files of one shape: the words in one, and their labels in the other."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from tagger.corpora import faults
from tagger.corpora.column import ranges
from tagger.corpora.corpus import Corpus
from tagger.corpora.lines import lines_of, sentence_per_line
from tagger.corpora.refusals import NOT_A_WORD, refuse
from tagger.corpora.registry import Bundle, Format, Options
from tagger.corpora.source import Source
from tagger.errors import TaggerError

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


def write(corpus: Corpus, path: Path) -> Mapping[Path, str]:
    if corpus.labels is None:
        raise TaggerError("the parallel format needs labels, and this corpus has none. Choose conll or conllu.")
    partner = next(filter(None, (renamed(path, *pair) for pair in PARTNERS)), None)
    paths = (path, partner) if partner else (Path(f"{path}.words"), Path(f"{path}.labels"))
    texts = []
    for column in (corpus.words, corpus.labels):
        refuse(corpus, column, NOT_A_WORD, "parallel")
        items = column.tolist()
        # Lines of one word each would be taken for one sentence, a token a line.
        texts.append("\n\n".join(items) + "\n" if len(items) == len(corpus) else "".join(lines_of(corpus, items)))
    return dict(zip(paths, texts, strict=True))


FORMAT = Format.of_files("parallel", Bundle(claim, read, write, is_pair=True), REMEDY, suffixes=[".words"])
