"""WebAnno TSV 3, as INCEpTION exports it: a document, with a row for each token and a column for each feature."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any, NamedTuple

from tagger.corpora import faults
from tagger.corpora.column import Column
from tagger.corpora.corpus import Corpus
from tagger.corpora.formats.jsonl import text_records
from tagger.corpora.records.objects import LIKELY, Place
from tagger.corpora.registry import Format, Options
from tagger.corpora.source import Source
from tagger.corpora.standoff.conversion import corpus_of_texts
from tagger.corpora.standoff.marks import AnnotatedText, CharSpan
from tagger.corpora.tasks import UNKNOWN
from tagger.support.errors import TaggerError, log

ROW = re.compile(r"(\d+)-\d+(\.\d+)?\t(\d{1,12})-(\d{1,12})\t([^\t]*)(.*)")
VALUE = re.compile(r"((?:\\.|[^\\|\[])+)(?:\[(\d+)\])?")  # The rows of one span share the number.
ESCAPE = re.compile(r"\\(->|[][\\|_;*tnr])")
ENTITIES, CHUNKS, TAGS = "NamedEntity.value", "Chunk.chunkValue", "POS.PosValue"
OF_WORDS = ("POS.", "Lemma.", "Stem.", "MorphologicalFeatures.", "SurfaceForm.", "Token.")
WIDEST_GAP = 100


class Row(NamedTuple):
    place: Place
    start: int
    end: int
    is_part: bool  # Whether it is a part of the token above, which a span begins or ends in.
    cells: list[str]


def likeness(source: Source) -> int:
    return LIKELY * bool(re.match(rb"\s*#FORMAT=WebAnno TSV 3", source.head))


def unescaped(text: str) -> str:
    return ESCAPE.sub(lambda found: {"t": "\t", "n": "\n", "r": "\r"}.get(found[1], found[1]), text)


def parsed(source: Source) -> tuple[AnnotatedText, list[str], list[Row]]:
    """The text, put together from its tokens; the columns of span layers, as Layer.feature; and the rows."""
    names, rows, parts, edges, firsts = list[str](), list[Row](), list[str](), list[int](), list[int]()
    length, sentence, word, word_start, word_end = 0, "", "", 0, 0  # The file's own offsets count UTF-16 units.
    for number, line in enumerate("".join(source.texts()).split("\n"), 1):
        place, line = Place(source.name, number), line.strip()
        if line.startswith("#FORMAT=") and rows:
            raise TaggerError(f"{place}: a second document starts here. Keep each in its own file, in a folder.")
        if line.startswith("#T_SP="):
            layer, *features = line.removeprefix("#T_SP=").split("|")
            names += [f"{layer.rpartition('.')[2]}.{feature}".rstrip(".") for feature in features or [""]]
        if not line or line.startswith("#"):
            continue
        if not (row := ROW.fullmatch(line)) or len(cells := row[6].split("\t")[1:]) < len(names):
            fault = f"{place}: expected an id, offsets, a token and {len(names)} annotations, between tabs. Mend it."
            faults.report([fault], str)
            continue
        start, end = int(row[3]), int(row[4])
        if row[2]:
            units = word.encode("utf-16-le")
            start, end = (len(units[: 2 * (at - word_start)].decode("utf-16-le", "ignore")) for at in (start, end))
            rows.append(Row(place, length - len(word) + start, length - len(word) + end, True, cells))
            continue
        gap = " " * min(start - word_end, WIDEST_GAP)
        if row[1] != sentence:
            firsts.append(len(parts))
            gap = gap.replace(" ", "\n", bool(parts))
        sentence, word, word_start, word_end = row[1], unescaped(row[5]), start, end
        parts.append(gap + word)
        length += len(parts[-1])
        edges += [length - len(word), length]
        rows.append(Row(place, length - len(word), length, False, cells))
    return AnnotatedText("".join(parts), [], Place(source.name, 1), edges, firsts), names, rows


def chosen_column(file: str, names: list[str], rows: list[Row], options: Options) -> str | None:
    """The one that was named, the task's own, or else the only one that has spans."""
    values = {
        name: {value for cell in {row.cells[at] for row in rows} for value, _ in VALUE.findall(cell)} - {"_"}
        for at, name in enumerate(names)
    }
    filled = [name for name in names if values[name] - {"*"} or (values[name] and "." not in name)]
    if options.label:
        found = [name for name in names if options.label in (name, *name.split("."))]
        found = [name for name in found if name in filled] or found
    elif options.task == "pos":
        found = [name for name in filled if name == TAGS]
    else:
        own = CHUNKS if options.task == "chunk" else ENTITIES
        found = [own] if own in filled else [name for name in filled if not name.startswith(OF_WORDS)]
        found = found or [name for name in (own, TAGS) if name in filled or name == own in names][-1:]
        if not found:  # The export declares only the layers that the document uses.
            return None
    if len(found) != 1:
        raise TaggerError(f"{file}: say which layer holds the labels. Choose --label from {', '.join(names):.300}.")
    return found[0]


def marks_in(rows: list[Row], column: int, text: str) -> Iterator[CharSpan]:
    spans: dict[object, list[tuple[Row, str]]] = {}
    for row in rows:
        for value, number in VALUE.findall(row.cells[column]) if row.cells[column] != "_" else ():
            pieces = spans.setdefault(number or object(), [])
            if row.is_part and pieces and not pieces[-1][0].is_part and pieces[-1][0].end > row.start:
                pieces.pop()
            pieces.append((row, value))
    for pieces in spans.values():
        (first, value), end = pieces[0], max(row.end for row, _ in pieces)
        if first.start < end:
            yield CharSpan(
                first.start, end, "" if value == "*" else unescaped(value), first.place, text[first.start : end]
            )


def read(source: Source, options: Options) -> tuple[Corpus, str]:
    marked, names, rows = parsed(source)
    if (name := chosen_column(source.name, names, rows, options)) is None:
        return corpus_of_texts(source.name, [marked], options), ""
    marks = list(marks_in(rows, names.index(name), marked.text))
    if options.task == "pos" or name.startswith(OF_WORDS):
        tags = {mark.start: mark.label for mark in marks}
        labels = [tags.get(start) or UNKNOWN for start, end in marked.tokens if marked.text[start:end].strip()]
        corpus = corpus_of_texts(source.name, [marked], replace(options, task=None))
        return replace(corpus, labels=Column.of(labels)), f"labels from {name}"
    if "." not in name:  # A layer without features is its own label.
        marks = [mark._replace(label=name) for mark in marks]
    if unknown := [(mark.start, mark.end) for mark in marks if not mark.label]:
        log.warning(f"{source.name}: spans with no value, whose tokens' labels are unknown: {len(unknown):,}")
    marked = marked._replace(marks=[mark for mark in marks if mark.label], unknown=unknown)
    return corpus_of_texts(source.name, [marked], options), f"labels from {name}"


def texts_of(source: Source) -> Iterator[tuple[Place, dict[str, Any]]]:
    yield Place(source.name, 1), {"text": parsed(source)[0].text}


FORMAT = Format("webanno", likeness, read, None, options=["label"], read_records=text_records(texts_of))
