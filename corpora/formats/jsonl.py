"""JSON Lines of tokens and labels, a sentence a line: Hugging Face's datasets, and what `tagger tag` writes."""

from collections.abc import Iterator, Sequence
from itertools import chain, groupby
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np

from tagger.arrays import offsets_of
from tagger.corpora import faults
from tagger.corpora.column import Column
from tagger.corpora.corpus import Corpus, Origins
from tagger.corpora.own_tokens import aligned
from tagger.corpora.records import LIKELY, SURROGATE, Place, line_of, records, shows
from tagger.corpora.refusals import refuse
from tagger.corpora.registry import Format, Options
from tagger.corpora.source import Source
from tagger.corpora.tasks import holds_spans
from tagger.corpora.texts import Texts
from tagger.errors import TaggerError

Rows: TypeAlias = list[tuple[Place, dict[str, Any]]]

PLAIN_KEYS = ("labels", "tags")
TASK_KEYS = {"ner": ("ner_tags", "ner"), "chunk": ("chunk_tags", "chunk"), "pos": ("pos_tags", "pos", "upos", "xpos")}
LABEL_KEYS = (*PLAIN_KEYS, *chain.from_iterable(TASK_KEYS.values()))
NOT_A_TOKEN = rf"\A\Z|\0|{SURROGATE}"


def likeness(source: Source) -> int:
    if not shows(source, rb'"(tokens|words)"\s*:\s*\[\s*"'):
        return LIKELY * shows(source)
    has_labels = shows(source, rb'"(%b)"\s*:\s*\[\s*["\d]' % "|".join(LABEL_KEYS).encode())
    return LIKELY + 3 * (has_labels or not shows(source, rb'"(spans|entities|labels?)"\s*:'))


def read(source: Source, options: Options) -> tuple[Corpus, str]:
    rows = list(records(source))
    word_key = "words" if rows and "tokens" not in rows[0][1] and "words" in rows[0][1] else "tokens"
    keys = {key for _, row in rows for key in row}
    wanted = [*TASK_KEYS[options.task], *PLAIN_KEYS] if options.task else LABEL_KEYS
    key = options.label or next((key for key in wanted if key in keys), None)
    label_names = given_names(options) or names_beside(source, key) if key else None
    if faults.is_collecting():
        rows = sound_rows(rows, word_key, key, label_names)
    lengths = np.array([len(place.expect(row.get(word_key), list, f'"{word_key}"')) for place, row in rows], np.int64)
    if not lengths.any():
        raise TaggerError(f"{source.name}: the file has no tokens. Give data with at least one sentence.")

    def column(key: str, names: Sequence[str] | None = None) -> Column:
        return column_of(rows, key, lengths.tolist(), names)

    labels = column(key, label_names) if key else None
    inputs = {}
    if labels is not None and holds_spans(labels):
        if options.task == "pos":
            raise TaggerError(f'{source.name}: "{key}" holds span labels, not pos labels. Choose another --task.')
        if pos := next((key for key in TASK_KEYS["pos"] if key in keys), None):
            names = names_beside(source, pos)
            if names or any(isinstance(tags := row.get(pos), list) and str in map(type, tags) for _, row in rows):
                inputs["pos"] = column(pos, names)
    kept = [row for (_, row), length in zip(rows, lengths, strict=True) if length]
    corpus = Corpus(
        column(word_key),
        labels,
        offsets_of(lengths[lengths > 0]),
        offsets_of(len(list(group)) for _, group in groupby(kept, key=lambda row: row.get("document", object()))),
        inputs,
        origins=Origins.of(source.name, np.repeat([place.line for place, _ in rows], lengths)),
        texts=None if "document" in keys else texts_of([row for _, row in rows], word_key),
    )
    for values in (corpus.words, *inputs.values(), *([] if labels is None else [labels])):
        check_values(corpus, values)
    return corpus, f'labels from "{key}"' if key else ""


def check_values(corpus: Corpus, values: Column) -> None:
    bad = np.flatnonzero(values.where(is_unreadable))
    faults.report(bad, lambda at: f"{corpus.place(at)}: {values[at]!r:.80} is empty or is not text. Correct it.")


def sound_rows(rows: Rows, word_key: str, key: str | None, names: Sequence[str] | None) -> Rows:
    """Reports each faulty row, where reading whole columns would stop at the first."""
    sound = []
    for place, row in rows:
        with faults.skipping():
            words = place.each(row.get(word_key), str, f'"{word_key}"')
            if key and words:
                column_of([(place, row)], key, [len(words)], names)
            sound.append((place, row))
    return sound


def items_of(place: Place, row: dict[str, Any], key: str, length: int) -> list[Any]:
    if len(items := place.expect(row.get(key), list, f'"{key}"')) != length:
        raise TaggerError(f'{place}: {length:,} tokens, but {len(items):,} "{key}". Give one for each token.')
    return items


def is_unreadable(value: str) -> bool:
    return not value or "\0" in value or value.encode(errors="replace").decode() != value


def column_of(rows: Rows, key: str, lengths: list[int], names: Sequence[str] | None) -> Column:
    values: list[Any] = []
    for (place, row), length in zip(rows, lengths, strict=True):
        values += items_of(place, row, key, length)
    kinds = set(map(type, values))
    if kinds == {str}:
        return Column.of(values)
    numbered = type(values[0]) is int and key not in ("tokens", "words")
    if names and kinds == {int} and min(values) >= 0 and max(values) < len(names):
        return Column.compact(list(map(str, range(len(names)))), np.array(values)).map(lambda id: names[int(id)])
    for place, row in rows:
        for value in place.each(row[key], int if numbered else str, f'"{key}"'):
            if names and isinstance(value, int) and not 0 <= value < len(names):
                raise TaggerError(f'{place}: "{key}" has {value}, but names go from 0 to {len(names) - 1}. Correct it.')
    raise TaggerError(
        f'{rows[0][0]}: "{key}" holds numbers, and their names are not known. Give them in order, as in '
        "--label-names O,B-PER,I-PER, or put the dataset's dataset_info.json beside the file."
    )


def given_names(options: Options) -> list[str]:
    names = options.label_names or []
    return [name.strip() for name in (names.split(",") if isinstance(names, str) else names)]


def names_beside(source: Source, key: str) -> list[str] | None:
    path = Path(source.name).with_name("dataset_info.json")
    if Path(source.name).is_file() and path.is_file():
        for place, info in records(Source(path)):
            found: Any = info
            for step in ("features", key, "feature", "names"):
                found = found[0] if isinstance(found, list) and found else found  # A list feature may be [feature].
                found = found.get(step, found if step == "feature" else None) if isinstance(found, dict) else None
            if found is not None:
                return place.each(found, str, f'the names of "{key}"')
    return None


def texts_of(rows: list[dict[str, Any]], word_key: str) -> Texts | None:
    """The raw texts, if every record has one that holds its tokens."""
    edges = []
    for row in rows:
        if not isinstance(text := row.get("text"), str) or (found := aligned(text, row[word_key])) is None:
            return None
        edges += found
    strings = [row["text"] for row in rows]
    if any(map(is_unreadable, filter(None, strings))):
        return None
    return Texts(strings, offsets_of(len(row[word_key]) for row in rows), *np.array(edges, np.int64).reshape(-1, 2).T)


def write(corpus: Corpus) -> Iterator[str]:
    columns = {"tokens": corpus.words}
    if corpus.labels is not None:
        columns["labels"] = corpus.labels
        if corpus.task != "pos" and "pos" in corpus.columns:
            columns["pos"] = corpus.columns["pos"]
    for column in columns.values():
        refuse(corpus, column, NOT_A_TOKEN, "jsonl")
    fields: dict[str, list[Any]] = {key: corpus.by_sentence(column) for key, column in columns.items()}
    if corpus.has_documents:
        fields["document"] = np.repeat(np.arange(corpus.document_count), np.diff(corpus.document_offsets)).tolist()
    for values in zip(*fields.values(), strict=True):
        yield line_of(dict(zip(fields, values, strict=True)))


FORMAT = Format("jsonl", likeness, read, write, options=("label",), suffixes=(".jsonl",))
