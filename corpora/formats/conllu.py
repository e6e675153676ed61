"""CoNLL-U: ten fields a word. Tags are in UPOS or XPOS; span labels are in MISC, as NER=B-PER or Chunk=B-NP."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import pairwise

import numpy as np

from tagger.arrays import Array
from tagger.corpora import faults
from tagger.corpora.column import Column
from tagger.corpora.corpus import Corpus
from tagger.corpora.grid import Grid
from tagger.corpora.passage import Passage
from tagger.corpora.pieces import Piece, Prediction, parts
from tagger.corpora.refusals import NOT_A_FIELD, refuse
from tagger.corpora.registry import Format, Options
from tagger.corpora.rows import Rows, joined_blocks, newdoc_lines
from tagger.corpora.source import Block, Source
from tagger.corpora.tasks import SPAN_TASKS, UPOS, infer_task
from tagger.corpora.weaving import gaps, marks, spelled, weave
from tagger.corpora.writer import Writer, each
from tagger.errors import TaggerError
from tagger.strings import Strings

WIDTH = 10
FORM, MISC = 1, 9
TAG_FIELDS = {"upos": 3, "xpos": 4}
MISC_KEYS = {"ner": "NER=", "chunk": "Chunk="}
ROW_ID = re.compile(r"[0-9]+([-.][0-9]+)?")


def likeness(source: Source) -> int:
    fields = next((line for line in source.sample() if not line.startswith(b"#")), b"").split(b"\t")
    return 3 * (source.suffix == ".conllu" or (len(fields) == WIDTH and fields[0].partition(b"-")[0] == b"1"))


def scan(block: Block) -> tuple[Grid, Array, Rows]:
    """The block's grid, the first field of each word, and the rows."""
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
    is_word = ids.where(str.isdigit)
    first_words = lines[ids.where("1".__eq__)]  # These part sentences even where the blank line was lost.
    breaks = np.append(np.flatnonzero(grid.widths == 0), first_words)
    return grid, grid.firsts[lines[is_word]], Rows.of(block, lines[is_word], breaks, newdoc_lines(grid))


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
    return next((item.removeprefix(key) for item in misc.split("|") if item.startswith(key)), "_")


def read(source: Source, options: Options) -> tuple[Corpus, str]:
    fields = (FORM, *TAG_FIELDS.values(), MISC)
    found = ((rows, [grid.column(firsts + at) for at in fields]) for grid, firsts, rows in map(scan, source.blocks()))
    rows, (words, upos, xpos, misc) = joined_blocks(source, found)
    tags = {"UPOS": upos, "XPOS": xpos}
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
        return rows.corpus(words, None, {}), "no labels"
    inputs = pos_input(tags.values()) if name in spans else {}
    corpus = rows.corpus(words, choices[name], inputs)
    gaps = np.flatnonzero(choices[name].where("_".__eq__))
    faults.report(
        gaps, lambda at: f"{corpus.place(at)}: {words[at]!r} has no {name}. Fill it in, or choose another --label."
    )
    return corpus.without_sentences_of(gaps), f"labels from {name}"


def stream(source: Source, options: Options) -> Iterator[Piece]:
    fields = [tag_field(options.label)] if options.label else TAG_FIELDS.values()
    for block, rows in parts(source, lambda block: scan(block)[2], options.context_tokens):
        grid, firsts, _ = scan(block)
        tags = (grid.column(firsts + at) for at in fields if options.task != "pos")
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
            misc = fields[MISC] if MISC in fields else given_misc()
            fields[MISC] = Column.joined([misc.map(partial(ending_in, MISC_KEYS[task])), labels], "")
        else:
            fields[tag_field(label) if label else field_for(labels)] = labels
    return fields


def ending_in(key: str, misc: str) -> str:
    return "".join(f"{item}|" for item in misc.split("|") if item != "_" and not item.startswith(key)) + key


def field_for(tags: Column) -> int:
    return TAG_FIELDS["upos" if 2 * len(UPOS.intersection(tags.vocabulary)) > len(tags.vocabulary) else "xpos"]


def write(passage: Passage) -> bytes:
    words, size, sentences = passage.words, passage.size, np.unique(passage.sentences)
    places = (np.arange(size) - np.repeat(sentences[:-1], np.diff(sentences))).astype(np.int32)
    ids = Column([f"{place + 1}\t" for place in range(places.max(initial=0) + 1)], places)
    touches = np.zeros(size, np.int32)
    if isinstance(words, Strings):
        touches[:-1] = words.ends[:-1] == words.starts[1:]
    misc = Column(["_", "SpaceAfter=No"], touches)
    predictions = [Prediction(labels, task) for task, labels, _ in passage.layers]
    if "pos" in passage.inputs and all(each.task != "pos" for each in predictions):
        refuse(passage, passage.inputs["pos"], r"\A_\Z", "conllu")
        predictions.append(Prediction(passage.inputs["pos"]))
    fields = {MISC: misc} | fields_of(predictions, lambda: misc)
    columns = [  # Each with the empty fields before it.
        spelled(fields[at], ("\t_" * (at - last - 1) + "\t").__add__) for last, at in pairwise([FORM, *sorted(fields)])
    ]
    before = [marks("# newdoc\n", passage.openers, size), ids]
    return weave(words, gaps(size, "\n", sentences[1:].repeat(2)), before, columns)


WRITER = Writer(
    "conllu",
    each(write),
    not_in_label=NOT_A_FIELD + r"|\A_\Z",
    not_in_span_label=NOT_A_FIELD + r"|\|",
    holds_input="pos".__eq__,
    slot=lambda task, labels: MISC_KEYS.get(task) or field_for(Column.of(labels)),
)
FORMAT = Format("conllu", likeness, read, WRITER, stream, options=["label"], suffixes=[".conllu"])
