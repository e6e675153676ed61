"""CoNLL-U: ten fields a word. Tags are in UPOS or XPOS; span labels are in MISC, as NER=B-PER or Chunk=B-NP."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import count, pairwise
from operator import eq
from typing import Any

import numpy as np

from tagger.corpora import faults
from tagger.corpora.column import Column
from tagger.corpora.corpus import Corpus
from tagger.corpora.faults import refuse
from tagger.corpora.labelling import renamed
from tagger.corpora.records.objects import line_of
from tagger.corpora.registry import Format, Options
from tagger.corpora.source import Block, Source
from tagger.corpora.tables.conllu_rows import COLUMNS, Lines, fields_in
from tagger.corpora.tables.grid import Grid
from tagger.corpora.tables.pieces import Piece, Prediction, parts
from tagger.corpora.tables.rows import TokenRows, joined_blocks, newdoc_lines
from tagger.corpora.tasks import SPAN_TASKS, UNKNOWN, UPOS, WORD_TASKS, infer_task
from tagger.corpora.writers.joining import gaps, join_utf8, marks, spelled
from tagger.corpora.writers.passage import Passage
from tagger.corpora.writers.writer import NOT_A_FIELD, Writer
from tagger.support.arrays import Array
from tagger.support.errors import TaggerError
from tagger.text.strings import Strings

WIDTH = 10
FORM, MISC = 1, 9
TAG_FIELDS = {"upos": 3, "xpos": 4}
WORD_FIELDS = {"lemma": "LEMMA", "morph": "FEATS"}
SPACINGS = "_", "SpaceAfter=No"
MISC_KEYS = {"ner": "NER=", "chunk": "Chunk="}
# The value of a key in MISC. Other programs put entities under other keys, or under none.
MISC_ITEMS = {
    "NER=": re.compile(r"(?<![^|])(?:NER=|(?:(?i:ner|ne|name)=)?(?=O(?![^|])|[BIELSU]-))([^|]+)"),
    "Chunk=": re.compile(r"(?<![^|])Chunk=([^|]+)"),
}
FIELD_NAME = re.compile(r"(?!newdoc|newpar)[\w.-]+( [\w.-]+)*")  # That a comment can have.
ROW_ID = re.compile(r"[0-9]+([-.][0-9]+)?")


def likeness(source: Source) -> int:
    fields = next((line for line in source.sample() if not line.startswith(b"#")), b"").split(b"\t")
    return 3 * (source.suffix == ".conllu" or (len(fields) == WIDTH and fields[0].partition(b"-")[0] == b"1"))


def scan(block: Block, numbered: list[tuple[Column, Array]] | None = None) -> tuple[Grid, Array, TokenRows]:
    """The block's grid, the first field of each word, and the rows. `numbered` gains the IDs, with their lines."""
    grid = Grid(block, tabs_only=True)
    lines = np.flatnonzero((grid.widths > 0) & ~grid.lines_opening(b"#")[0])
    faults.report(
        lines[grid.widths[lines] != WIDTH],
        lambda at: (
            f"{block.place(at)}: this row has {grid.widths[at]} columns, but CoNLL-U has {WIDTH}, parted by "
            "tabs. Write _ in an empty one, or read other columns with --format conll."
        ),
    )
    lines = lines[grid.widths[lines] == WIDTH]
    ids = grid.column(grid.firsts[lines])
    faults.report(
        np.flatnonzero(~ids.where(ROW_ID.fullmatch)),
        lambda at: f"{block.place(lines[at])}: {ids[at]!r:.80} is not an ID such as 3, 3-4 or 8.1. Correct it.",
    )
    if numbered is not None:
        numbered.append((ids, lines + block.first_line))
    is_word = ids.where(str.isdigit)
    first_words = lines[ids.where("1".__eq__)]  # These part sentences even where the blank line was lost.
    breaks = np.append(np.flatnonzero(grid.widths == 0), first_words)
    return grid, grid.firsts[lines[is_word]], TokenRows.of(block, lines[is_word], breaks, newdoc_lines(grid))


def check_ranges(file: str, numbered: list[tuple[Column, Array]]) -> None:
    """A range such as 3-4 is no token, so its text would be lost without a row for each of its words."""
    if not any("-" in id for ids, _ in numbered for id in ids.vocabulary):
        return
    ids, lines = Column.concatenate([ids for ids, _ in numbered]), np.concatenate([lines for _, lines in numbered])
    ranges = np.flatnonzero(ids.where(lambda id: "-" in id and ROW_ID.fullmatch(id)))
    if not len(ranges):
        return
    bounds = [id.split("-") if ROW_ID.fullmatch(id) and "." not in id else ["0"] for id in ids.vocabulary]
    firsts, lasts = np.array([[int(each[0][:9]), int(each[-1][:9])] for each in bounds]).T
    words = np.flatnonzero(ids.where(str.isdigit))
    numbers, below = np.append(firsts[ids.ids[words]], -1), np.searchsorted(words, ranges)
    first, last = firsts[ids.ids[ranges]], lasts[ids.ids[ranges]]
    is_whole = (numbers[below] == first) & (numbers.take(below + last - first, mode="clip") == last)
    faults.report(
        ranges[~(is_whole & (lines.take(ranges + 1, mode="clip") == lines[ranges] + 1))],
        lambda at: f"{file}:{lines[at]}: the range {ids[at]} lacks a word. Put a row for each of its words below it.",
    )


def tag_field(label: str) -> int:
    if label.lower() not in TAG_FIELDS:
        raise TaggerError(f"unknown --label {label!r}. Choose upos or xpos.")
    return TAG_FIELDS[label.lower()]


def is_filled(column: Column) -> bool:
    return any(value != "_" for value in column.vocabulary)


def pos_input(tags: Iterable[Column]) -> dict[str, Column]:
    """The last that is filled: XPOS before UPOS, as chunkers mostly learn from treebank tags."""
    filled = [column for column in tags if is_filled(column)]
    return {"pos": filled[-1]} if filled else {}


def misc_value(key: str, misc: str) -> str:
    return found[1] if (found := MISC_ITEMS[key].search(misc)) else "_"


def read(source: Source, options: Options) -> tuple[Corpus, str]:
    blocks, filled = list(source.blocks()), set[str]()
    numbered: list[tuple[Column, Array]] = []

    own = WORD_FIELDS.get(str(options.task))
    last = COLUMNS[own] if own else MISC

    def scanned(block: Block) -> tuple[TokenRows, list[Column]]:
        grid, firsts, rows = scan(block, numbered)
        is_value = (grid.ends - grid.starts > 1) | (grid.bytes.take(grid.starts) != ord("_"))
        filled.update([name for name in COLUMNS.keys() - filled if is_value[COLUMNS[name] :].take(firsts).any()])
        return rows, [grid.column(firsts + at) for at in (FORM, *TAG_FIELDS.values(), last)]

    def with_lines(corpus: Corpus, *taken: str | None) -> Corpus:
        others = [name for name in COLUMNS if name in filled and name not in taken]
        return replace(corpus, fields=fields_in(b"".join(block.data for block in blocks), rows, others))

    rows, (words, upos, xpos, misc) = joined_blocks(source, map(scanned, blocks))
    check_ranges(source.name, numbered)
    tags = {"UPOS": upos, "XPOS": xpos}
    if own:
        if own not in filled:
            raise TaggerError(f"{source.name}: no word has {own}. Choose another --task.")
        field = (options.label or ("upos" if is_filled(upos) else "xpos")).upper()
        tag_field(field)
        return with_lines(rows.corpus(words, misc, pos_input([tags[field]])), own, field), f"labels from {own}"
    spans = {key: misc.map(partial(misc_value, key)) for task, key in MISC_KEYS.items() if options.task in (task, None)}
    if options.label is not None:
        tag_field(options.label)
        choices = {options.label.upper(): tags[options.label.upper()]}
    else:
        choices = spans if options.task in SPAN_TASKS else tags | spans
    name = next((name for name, column in choices.items() if is_filled(column)), None)
    if name is None:
        if options.task or options.label:
            raise TaggerError(f"{source.name}: no word has {' or '.join(choices)}. Choose another --task or --label.")
        return with_lines(rows.corpus(words, None, {})), "no labels"
    inputs = pos_input(tags.values()) if name in spans else {}
    is_all_of_misc = name in spans and all(value.startswith(name) and "|" not in value for value in misc.vocabulary)
    pos = next((key for key, column in tags.items() if column is inputs.get("pos")), None)
    lacking = "O" if name in spans and "O" not in choices[name].vocabulary else UNKNOWN  # Some files leave out every O.
    corpus = rows.corpus(words, choices[name].map(lambda label: lacking if label == "_" else label), inputs)
    return with_lines(corpus, name, pos, "MISC" if is_all_of_misc else None), f"labels from {name}"


def stream(source: Source, options: Options) -> Iterator[Piece]:
    fields = [tag_field(options.label)] if options.label else TAG_FIELDS.values()
    for block, rows in parts(source, lambda block: scan(block)[2], options.context_tokens):
        numbered: list[tuple[Column, Array]] = []
        grid, firsts, _ = scan(block, numbered)
        check_ranges(source.name, numbered)
        tags = [grid.column(firsts + at) for at in fields if options.task != "pos"]
        tags = tags[::-1] if options.task in WORD_TASKS else tags  # These learn from UPOS.
        corpus = rows.corpus(grid.column(firsts + FORM), None, pos_input(tags))
        yield Piece(corpus, rows.openers(), partial(with_predictions, grid, firsts, options))


def with_predictions(grid: Grid, firsts: Array, options: Options, predictions: Sequence[Prediction]) -> bytes:
    settled = (
        Prediction(labels, task or options.task or infer_task(labels), label or options.label)
        for labels, task, label in predictions
    )
    changed = fields_of(settled, lambda: grid.column(firsts + MISC))
    order = sorted(changed)
    fields = np.add.outer(firsts, order).ravel()
    texts = Column.concatenate([changed[at] for at in order])
    by_row = Column(texts.vocabulary, texts.ids.reshape(len(order), -1).T.ravel())
    return grid.spliced(grid.starts[fields], grid.ends[fields], by_row)


def fields_of(predictions: Iterable[Prediction], given_misc: Callable[[], Column]) -> dict[int, Column]:
    """The new values of the fields that the predictions go in."""
    fields: dict[int, Column] = {}
    for labels, task, label in predictions:
        if task in MISC_KEYS:
            pairs = Column.joined([fields[MISC] if MISC in fields else given_misc(), labels], "\t")
            fields[MISC] = pairs.map(partial(with_item, MISC_KEYS[task]))
        elif task in WORD_FIELDS:
            fields[COLUMNS[WORD_FIELDS[task]]] = renamed(labels, {UNKNOWN: "_"})
        else:
            fields[tag_field(label) if label else field_for(labels)] = renamed(labels, {UNKNOWN: "_"})
    return fields


def with_item(key: str, pair: str) -> str:
    """Given a MISC field and a label, parted by a tab, return the field with that label in it."""
    misc, label = pair.split("\t")
    if found := MISC_ITEMS[key].search(misc):
        return misc[: found.start(1)] + label + misc[found.end(1) :]
    return key + label if misc == "_" else f"{misc}|{key}{label}"


def field_for(tags: Column) -> int:
    return TAG_FIELDS["upos" if 2 * len(UPOS.intersection(tags.vocabulary)) > len(tags.vocabulary) else "xpos"]


def write_all(passages: Iterable[Passage]) -> Iterator[bytes]:
    """The sentences of raw text are numbered through the whole output."""
    return map(partial(write, numbers=count(1)), passages)


def write(passage: Passage, numbers: Iterator[int]) -> bytes:
    if (own_lines := rewritten(passage)) is not None:
        return own_lines
    words, size, sentences = passage.words, passage.size, np.unique(passage.sentences)
    places = (np.arange(size) - np.repeat(sentences[:-1], np.diff(sentences))).astype(np.int32)
    ids = Column([f"{place + 1}\t" for place in range(places.max(initial=0) + 1)], places)
    touches = np.zeros(size, np.int32)
    if isinstance(words, Strings):
        touches[:-1] = words.ends[:-1] == words.starts[1:]
    elif texts := passage.is_whole and passage.corpus is not None and passage.corpus.texts:
        touches[:-1] = (texts.ends[:-1] == texts.starts[1:]) & (np.diff(texts.owners) == 0)
    others = passage.fields(sentences, FIELD_NAME.fullmatch)
    given = {at: column for name, at in COLUMNS.items() if (column := column_in(passage, others, name))}
    ranges = []
    if isinstance(words, Strings):
        for record, text in zip(others, words.runs(sentences[:-1], sentences[1:]).tolist(), strict=True):
            record |= {"sent_id": str(next(numbers)), "text": " ".join(text.split())}
        if passage.multiwords:
            ranges, words = [range_rows(words, passage.multiwords.joins, places, touches)], passage.multiwords.forms
    misc = given.setdefault(MISC, Column(SPACINGS, touches))
    predictions = [Prediction(labels, task) for task, labels, _ in passage.layers]
    if "pos" in passage.inputs and all(each.task != "pos" for each in predictions):
        refuse(passage, passage.inputs["pos"], r"\A_\Z", "conllu")
        predictions.append(Prediction(passage.inputs["pos"]))
    fields = given | fields_of(predictions, lambda: misc)
    columns = [  # Each with the empty fields before it.
        spelled(fields[at], ("\t_" * (at - last - 1) + "\t").__add__) for last, at in pairwise([FORM, *sorted(fields)])
    ]
    for record, text in zip(others, passage.own_texts(sentences) or (), strict=False):
        record["text"] = " ".join(text.split())
    comments = np.zeros(size, np.int32)
    comments[sentences[:-1]] = np.arange(1, len(sentences))
    before = [
        marks("# newdoc\n", passage.openers, size),
        Column(["", *map(comments_for, others)], comments),
        *ranges,
        ids,
    ]
    return join_utf8(words, gaps(size, "\n", sentences[1:].repeat(2)), before, columns)


def range_rows(words: Strings, joins: Array, places: Array, touches: Array) -> Column:
    """The row before each multiword token's first word. It takes SpaceAfter over from the words, in `touches`."""
    starts = np.append(np.flatnonzero(~joins), words.size)
    is_range = np.diff(starts) > 1
    firsts, ends = starts[:-1][is_range], starts[1:][is_range]
    rows = zip(
        places[firsts].tolist(),
        (ends - firsts).tolist(),
        words.runs(firsts, ends).tolist(),
        touches[ends - 1].tolist(),
        strict=True,
    )
    miscs = ["\t_" * (WIDTH - 3) + f"\t{misc}\n" for misc in SPACINGS]
    texts = [f"{first + 1}-{first + size}\t{form}{miscs[touch]}" for first, size, form, touch in rows]
    touches[joins], touches[firsts] = 0, 0
    ids = np.zeros(words.size, np.int32)
    ids[firsts] = np.arange(1, len(firsts) + 1)
    return Column(["", *texts], ids)


def column_in(passage: Passage, others: list[dict[str, Any]], name: str) -> Column | None:
    """Takes a field such as LEMMA from the sentences' other fields, if each has a value for each word."""
    if name not in passage.kept:
        return None
    lists = [each.get(name) for each in others]
    if [len(each) if isinstance(each, list) else 0 for each in lists] != np.diff(np.unique(passage.sentences)).tolist():
        return None
    column = Column.of([str(value) for each in others for value in each.pop(name)])
    refuse(passage, column, NOT_A_FIELD, "conllu")
    return column


def comments_for(fields: dict[str, Any]) -> str:
    """A value that is no plain text is written as JSON."""
    lines = (
        f"# {key} = {value}\n" if isinstance(value, str) and _is_plain(key, value) else f"# {key} = {line_of(value)}"
        for key, value in fields.items()
    )
    return "".join(lines).encode(errors="backslashreplace").decode()


def _is_plain(key: str, value: str) -> bool:
    """A sentence's text must spell its words, even those with joiners or soft hyphens."""
    return value.isprintable() or (key == "text" and value.splitlines() == [value] and "\0" not in value)


def rewritten(passage: Passage) -> bytes | None:
    """The lines that the corpus was read from, with its labels in them. None if it has no such lines."""
    if (corpus := passage.corpus) is None or corpus.fields is None:
        return None
    sentences = [record.data + b"\n\n" for record in corpus.fields.records if isinstance(record, Lines)]
    if not sentences or len(sentences) != len(corpus):
        return None
    grid, firsts, rows = scan(Block("", 1, b"".join(sentences)))
    if not np.array_equal(rows.document_offsets(rows.sentence_offsets()), corpus.document_offsets):
        for at in corpus.document_offsets[:-1].tolist():  # A selection has left out sentences that opened documents.
            sentences[at] = b"# newdoc\n" * (b"\n# newdoc" not in b"\n" + sentences[at]) + sentences[at]
        grid, firsts, _ = scan(Block("", 1, b"".join(sentences)))
    if grid.column(firsts + FORM).tolist() != corpus.words.tolist():
        return None
    passage.kept.update(corpus.fields.names())

    def field_of(tags: Column) -> str:
        """The field that mostly has these tags already, or else the one that they suit."""
        written = renamed(tags, {UNKNOWN: "_"}).tolist()
        same = {key: sum(map(eq, grid.column(firsts + at).tolist(), written)) for key, at in TAG_FIELDS.items()}
        return max(same, key=lambda key: (same[key] * (2 * same[key] > len(tags)), TAG_FIELDS[key] == field_for(tags)))

    found = [Prediction(tags, task, field_of(tags) if task == "pos" else None) for task, tags, _ in passage.layers]
    return with_predictions(grid, firsts, Options(), found) if found else grid.block.data


WRITER = Writer(
    "conllu",
    write_all,
    is_serial=True,
    not_in_label=NOT_A_FIELD + r"|\A_\Z",
    not_in_span_label=NOT_A_FIELD + r"|\|",
    not_in_word_label=NOT_A_FIELD,
    holds_input="pos".__eq__,
    slot=lambda task, labels: MISC_KEYS.get(task) or WORD_FIELDS.get(task) or field_for(Column.of(labels)),
)
FORMAT = Format("conllu", likeness, read, WRITER, stream, options=["label"], suffixes=[".conllu"])
