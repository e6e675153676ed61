"""Which column of a file holds the words, the labels and further inputs."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tagger.arrays import Offsets
from tagger.corpora.column import Column
from tagger.corpora.registry import Options
from tagger.corpora.tasks import PENN, UNKNOWN, UPOS, holds_bare_types, holds_spans, infer_task, span_types
from tagger.errors import TaggerError

KNOWN_TAGS = UPOS | PENN
WORD_NAMES = frozenset(["word", "words", "token", "tokens", "form"])
LABEL_NAMES = frozenset(["label", "labels", "tag", "tags"])
HEADINGS = LABEL_NAMES | {"ner", "ner_tag", "ner_tags", "ne", "entity", "pos", "upos", "chunk", "bio", "iob"}


@dataclass(frozen=True)
class Layout:
    names: Sequence[str]  # Per column: "word", "label", "_" or the name of an input.

    @classmethod
    def parse(cls, columns: str | Sequence[str], width: int, file: str) -> "Layout":
        given = [name.strip() for name in (columns.split(",") if isinstance(columns, str) else columns)]
        names = ["word" if name in WORD_NAMES else "label" if name in LABEL_NAMES else name for name in given]
        named = [name for name in names if name != "_"]
        if "word" not in named or "" in named or len(set(named)) < len(named):
            raise TaggerError(f"--columns {','.join(given)} must name `word`, and no name twice: try word,pos,_,label.")
        if len(names) != width:
            raise TaggerError(
                f"{file}: the rows have {width} columns, but --columns {','.join(given)} names {len(names)}. "
                "Name each one, with _ for those to skip."
            )
        return cls(names)

    @classmethod
    def guess(
        cls,
        columns: Sequence[Column],
        word: int,
        file: str,
        options: Options,
        *,
        labelled: bool = True,
        label: int | None = None,
    ) -> "Layout":
        task, mark = options.task, options.unknown_label
        if mark is not None:
            columns = [column.map(lambda value: UNKNOWN if value == mark else value) for column in columns]
        names = ["_"] * len(columns)
        names[word] = "word"
        others = {at: column for at, column in enumerate(columns) if at != word and not holds_numbers(column)}
        if labelled and (len(columns) > 1 or task):
            label = label_position(columns, word, task, file) if label is None else label
            names[label] = "label"
            others = {} if infer_task(columns[label]) == "pos" else others
        tags = [at for at, column in others.items() if holds_tags(column, columns[word])]
        if tags:
            names[tags[0]] = "pos"
        return cls(names)

    def __str__(self) -> str:
        return ",".join(self.names)


def holds_numbers(column: Column) -> bool:
    return all(value.isdigit() for value in column.vocabulary)


def holds_tags(column: Column, words: Column) -> bool:
    """Whether a column looks like part-of-speech tags: well-known ones, capitals, or few names for many words."""
    if holds_spans(column) or not column.mostly(lambda value: value[0].isalpha()):
        return False
    return 4 * len(column.vocabulary) <= len(words.vocabulary) or column.mostly(lambda value: value[0].isupper())


def holds_sentence_ids(column: Column, sentence_offsets: Offsets) -> bool:
    changes = np.flatnonzero(column.ids[1:] != column.ids[:-1]) + 1
    return len(changes) < len(sentence_offsets) <= len(column) and bool(np.isin(changes, sentence_offsets).all())


def word_position(columns: Sequence[Column], sentence_offsets: Offsets) -> int:
    """The first column that plainly holds neither ids nor labels."""
    most_distinct = max(len(column.vocabulary) for column in columns)

    def holds_labels(column: Column) -> bool:
        if len(column.vocabulary) > 500:
            return False
        few = most_distinct > max(100, 10 * len(column.vocabulary))
        return few or column.mostly(KNOWN_TAGS.__contains__) or holds_spans(column)

    texts = [at for at, column in enumerate(columns) if not holds_numbers(column)]
    words = [at for at in texts if not holds_labels(columns[at])]
    if len(columns) > 2:
        words.sort(key=lambda at: holds_sentence_ids(columns[at], sentence_offsets) or at == len(columns) - 1)
    return words[0] if words else texts[0] if len(texts) > 1 else 0


def label_position(columns: Sequence[Column], word: int, task: str | None, file: str) -> int:
    """The last column if it fits the task, or else the only one that does."""
    last = len(columns) - 1
    others = [at for at in range(len(columns)) if at != word]
    spans = [at for at in others if holds_spans(columns[at])]
    tags = [at for at in others if holds_tags(columns[at], columns[word])]
    plain = [at for at in others if at not in spans and not holds_numbers(columns[at])]
    chunks = [at for at in spans if infer_task(columns[at]) == "chunk"]
    untyped = [at for at in spans if not span_types(columns[at])]
    lone = plain if len(plain) == 1 or not spans else []  # Tags of any spelling, where nothing else could be meant.
    choices = {
        None: [[last] if last in tags and columns[last].mostly(KNOWN_TAGS.__contains__) else [], spans, tags, lone],
        "ner": [[at for at in spans if at not in chunks], spans, [at for at in plain if holds_bare_types(columns[at])]],
        "chunk": [chunks, untyped],
        "pos": [tags, lone],
    }[task]
    fitting = next((choice for choice in choices if choice), [])
    if last in fitting or len(fitting) == 1:
        return fitting[-1]

    example = ["word" if at == word else "_" for at in range(len(columns))]
    if not others:
        raise TaggerError(f"{file}: the file has one column, so no labels. Put a label after each word.")
    example[(fitting or others)[-1]] = "label"
    which = f"columns {' and '.join(str(at + 1) for at in fitting)} could each hold" if fitting else "no column holds"
    raise TaggerError(
        f"{file}: {which} {f'{task} labels' if task else 'the labels'} (the first row is "
        f"{' '.join(column[0] for column in columns)!r:.100}). Name the columns, as in --columns {','.join(example)}."
    )
