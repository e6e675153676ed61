"""Which column of a file holds the words, the labels and further inputs."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tagger.corpora.column import Column
from tagger.corpora.labelling import renamed
from tagger.corpora.registry import Options
from tagger.corpora.schemes import SPAN_LABEL
from tagger.corpora.tables.rows import FURTHER_LABEL
from tagger.corpora.tasks import (
    MISSPELLED,
    NO_LABEL,
    PENN,
    UNKNOWN,
    UPOS,
    WORD_TASKS,
    holds_bare_spans,
    holds_bare_types,
    holds_spans,
    infer_task,
    span_types,
)
from tagger.support.arrays import Offsets
from tagger.support.errors import TaggerError

KNOWN_TAGS = UPOS | PENN
MOST_WORDS_OF_ONE_TAG = 20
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
        for at in [at for at, name in enumerate(names) if name == "label"][1:]:
            names[at] = f"{FURTHER_LABEL}{at}"
        named = [name for name in names if name != "_"]
        if "word" not in named or "" in named or len(set(named)) < len(named):
            raise TaggerError(
                f"--columns {','.join(given)} must name `word`, and no name twice but `label`: try word,pos,_,label."
            )
        if len(names) != width:
            raise TaggerError(
                f"{file}: the rows have {width} columns, but --columns {','.join(given)} names {len(names)}. "
                "Name each one, with _ for those to skip."
            )
        return cls(names)

    @classmethod
    def of_model(cls, columns: Sequence[Column], file: str, options: Options) -> "Layout | None":
        """That of a model's training data, if this file has as many columns, with words and labels in those places."""
        if options.model_columns is None or options.model_columns.count(",") + 1 != len(columns):
            return None
        layout = cls.parse(options.model_columns, len(columns), file)
        if "label" not in layout.names:
            return None
        words, labels = (columns[layout.names.index(name)] for name in ("word", "label"))
        are_words = not (holds_numbers(words) or holds_spans(words) or words.mostly(KNOWN_TAGS.__contains__))
        kind = "pos" if options.task in WORD_TASKS else options.task  # All three are plain tags.
        is_other_kind = infer_task(labels) != kind and set(labels.vocabulary) != {"O"}
        return layout if are_words and not is_other_kind else None

    @classmethod
    def guess(
        cls,
        columns: Sequence[Column],
        word: int,
        file: str,
        options: Options,
        *,
        labelled: bool = True,
        named: Sequence[int] = (),
    ) -> "Layout":
        """`named` are the columns that a header calls labels."""
        task, mark = options.task, options.unknown_label
        if renames := {**options.renames, **({} if mark is None else {mark: UNKNOWN})}:
            columns = [renamed(column, renames) for column in columns]
        names = ["_"] * len(columns)
        names[word] = "word"
        others = {at: column for at, column in enumerate(columns) if at != word and not holds_numbers(column)}
        if task in WORD_TASKS:
            order = sorted(others, key=lambda at: not others[at].mostly(KNOWN_TAGS.__contains__))
            if labelled and len(order) != 2:
                raise TaggerError(
                    f"{file}: the task {task} takes a word, its part of speech and its label from each row. "
                    "Name the columns, with _ for those to skip, as in --columns word,pos,label."
                )
            roles = dict(zip(order, ["pos", "label"] if labelled else ["pos"], strict=False))
            return cls([roles.get(at, name) for at, name in enumerate(names)])
        if labelled and (len(columns) > 1 or task):
            label = named[-1] if named else label_position(columns, word, task, file)
            rivals = [at for at in named or others if at == label or are_rivals(columns[at], columns[label])]
            if len(rivals) > 1 and options.role != "predicted":
                raise unsettled(columns, word, rivals, task, file)
            names[label] = "label"
            others = {} if infer_task(columns[label]) == "pos" else others
        tags = [at for at, column in others.items() if names[at] == "_" and holds_tags(column, columns[word])]
        if tags := [at for at in tags if not is_filler(columns[at])]:
            names[tags[0]] = "pos"
        return cls(names)

    def __str__(self) -> str:
        return ",".join(name.partition(",")[0] for name in self.names)


def holds_numbers(column: Column) -> bool:
    return all(value.isdigit() for value in column.vocabulary)


def is_filler(column: Column) -> bool:
    """Whether a column only repeats one value, such as a language code. A few words may well share a known tag."""
    return len(column.vocabulary) == 1 and len(column) > (MOST_WORDS_OF_ONE_TAG if column[0] in KNOWN_TAGS else 1)


def holds_tags(column: Column, words: Column) -> bool:
    """Whether a column looks like part-of-speech tags: well-known ones, capitals, or few names for many words."""
    if holds_spans(column) or not column.mostly(lambda value: value[0].isalpha()):
        return False
    return 4 * len(column.vocabulary) <= len(words.vocabulary) or column.mostly(lambda value: value[0].isupper())


def are_rivals(one: Column, other: Column) -> bool:
    """Whether two columns hold one kind of label: entities, chunks, or tags of one tagset."""
    if (task := infer_task(one)) != infer_task(other):
        return False
    return task != "pos" or one.mostly(set(other.vocabulary).__contains__)


def is_unfamiliar_header(rows: Sequence[Sequence[str]]) -> bool:
    """Whether the first row holds no label or number, and has a cell that cannot be a value of the column below."""
    if len(rows) < 2:
        return False
    heads = [(title, [row[at] for row in rows[1:] if any(row[at : at + 1])]) for at, title in enumerate(rows[0])]

    def is_value(title: str, below: list[str]) -> bool:
        is_tag = title in KNOWN_TAGS and title.lower() not in HEADINGS
        is_span = SPAN_LABEL.fullmatch(title) or MISSPELLED.fullmatch(title)
        return bool(is_tag or is_span or title in below or title[-1:].isdigit() or not any(map(str.isalpha, title)))

    def is_misfit(at: int, title: str, below: list[str]) -> bool:
        column = Column.of(below)
        if types := span_types(column) if holds_spans(column) else None:  # BPER is a mistyped label, not a title.
            return title.lower() != "other" and not any(
                name.lower() in title.lower()[: len(name) + 2] for name in types
            )
        if len(below) < 3 or holds_numbers(column):
            return len(below) >= 3
        tags = "".join(column.vocabulary)
        is_other_script = tags.isascii() and not title.isascii()
        is_other_case = (tags.isupper() and not title.isupper()) or (tags.islower() and title.istitle())
        is_no_tag = len(title) > 5 and tags.isupper() and not any(map(str.isalpha, {*below} - KNOWN_TAGS))
        are_tags = tags.isupper() or 2 * len(column.vocabulary) <= len(column)
        return at > 0 and at == len(heads) - 1 and are_tags and (is_other_script or is_other_case or is_no_tag)

    named = [(at, title, below) for at, (title, below) in enumerate(heads) if title]
    return not any(is_value(*each[1:]) for each in named) and any(is_misfit(*each) for each in named if each[2])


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
    """The last column if it fits the task, or else the only one that does. Its rivals are the caller's to find."""
    last = len(columns) - 1
    others = [at for at in range(len(columns)) if at != word and list(columns[at].vocabulary) != [NO_LABEL]]
    spans = [at for at in others if holds_spans(columns[at])]
    bare = [at for at in others if holds_bare_spans(columns[at])]
    tags = [at for at in others if holds_tags(columns[at], columns[word])]
    plain = [at for at in others if at not in spans and not holds_numbers(columns[at])]
    chunks = [at for at in spans if infer_task(columns[at]) == "chunk"]
    untyped = [at for at in spans if not span_types(columns[at])]
    lone = plain if len(plain) == 1 or not spans else []  # Tags of any spelling, where nothing else could be meant.
    choices = {
        None: [
            [last] if last in tags and columns[last].mostly(KNOWN_TAGS.__contains__) else [],
            sorted(spans + bare),
            tags,
            lone,
        ],
        "ner": [[at for at in spans if at not in chunks], spans, [at for at in plain if holds_bare_types(columns[at])]],
        "chunk": [chunks, untyped],
        "pos": [tags, lone],
    }[task]
    fitting = next((choice for choice in choices if choice), [])
    if last in fitting or len(fitting) == 1:
        return fitting[-1]
    raise unsettled(columns, word, fitting, task, file)


def unsettled(columns: Sequence[Column], word: int, fitting: Sequence[int], task: str | None, file: str) -> TaggerError:
    if len(columns) == 1:
        return TaggerError(f"{file}: the file has one column, so no labels. Put a label after each word.")
    example = ["word" if at == word else "_" for at in range(len(columns))]
    example[fitting[0] if fitting else max(at for at in range(len(columns)) if at != word)] = "label"
    numbers = [str(at + 1) for at in fitting]
    which = f"columns {', '.join(numbers[:-1])} and {numbers[-1]} could each hold" if fitting else "no column holds"
    layers = ["label" if at in fitting else name for at, name in enumerate(example)]
    are_layers = len(fitting) > 1 and all(holds_spans(columns[at]) for at in fitting)
    nested = f" For layers of nested spans, say --columns {','.join(layers)}." * are_layers
    return TaggerError(
        f"{file}: {which} {f'{task} labels' if task else 'the labels'} (the first row is "
        f"{' '.join(column[0] for column in columns)!r:.100}). Name the columns, as in --columns {','.join(example)}."
        f"{nested}"
    )
