"""Reads labelled documents: OpenNLP's lines, tables, JSON lines, or a folder for each category."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import TypeAlias

import numpy as np

from tagger.corpora.catalogue import resolved
from tagger.corpora.column import Column
from tagger.corpora.detection import detect, opens_with_label_and_comma
from tagger.corpora.documents import Documents, categories, label_name
from tagger.corpora.inputs import data_files, files_at, folder_at, locations_of
from tagger.corpora.records.batch import Records
from tagger.corpora.records.fields import LABEL_NAMES, NAME_THEM, FieldChoice
from tagger.corpora.registry import formats, refuse_options
from tagger.corpora.source import BOM, Location, Source, shown
from tagger.corpora.texts import Origins
from tagger.support.errors import TaggerError, log

Example: TypeAlias = tuple[int, str, str]  # A line's number, a text and its label.

FORMATS = ("opennlp", "tsv", "csv", "jsonl", "parquet")
_SPLITS = {"train", "training", "dev", "valid", "validation", "test", "testing"}
_LONGEST_LABEL, _FEW_LABELS = 200, 20
PlacedPair = tuple[str, str, str, int]  # A text, its label, its file and its line.


def read_documents(
    source: Location | Iterable[Location],
    *,
    format: str | None = None,
    encoding: str = "utf-8",
    columns: str | Sequence[str] | None = None,
    text: str | None = None,
    split: str = "train",
    task: str = "categorize",
) -> Documents:
    """Read whole texts that each have one label.

    Args:
        source: A file, folder or zip, "corpus:NAME", "-" for standard input, a binary stream, or a list of these. A
            folder may have a subfolder for each category.
        format: "opennlp", "tsv", "csv", "jsonl", "parquet", or "lines", for which the name of a file is the label of
            each of its lines. By default each file shows its own.
        encoding: The encoding of the text. By default "utf-8".
        columns: What each column of a table holds, such as "label,_,text". Several texts are joined. By default the
            header or the values show it.
        text: The field that holds each record's text. By default it is found by its name.
        split: The part of a "corpus:NAME" that names none. By default "train".
        task: "categorize" (the default), or "language", for which plain text is read as "lines".

    Returns:
        The `Documents` of all the files, in order.

    Example:
        >>> from io import BytesIO
        >>> list(read_documents(BytesIO(b"text,label\\nWin a prize,spam\\n")))
        [('Win a prize', 'spam')]
    """
    locations = locations_of(source, "For (text, label) pairs, use Documents.of.")
    if format not in (None, *FORMATS, "lines"):
        raise TaggerError(f"documents have no format {format!r}. Choose from {', '.join(FORMATS)}, lines.")
    if task not in LABEL_NAMES:
        raise TaggerError(f"documents are read for the task {' or '.join(LABEL_NAMES)}, not {task!r}.")
    wanted = FieldChoice(text, columns, task)
    pairs = [pair for each in locations for pair in _pairs(resolved(each, split), format, encoding, wanted)]
    if not pairs:
        raise TaggerError("no documents: every file is empty. Give files with a text on each line.")
    texts, labels, files, lines = map(list, zip(*pairs, strict=True))
    return Documents(texts, categories(labels), task, Origins(Column.of(files), np.array(lines, np.int32)))


def read_for_task(
    locations: Iterable[Location],
    task: str,
    split: str,
    *,
    format: str | None = None,
    encoding: str = "utf-8",
    columns: str | None = None,
    text: str | None = None,
    **others: object,
) -> Documents:
    refuse_options(others, f"the task {task}")
    return read_documents(
        locations, format=format, encoding=encoding, columns=columns, text=text, split=split, task=task
    )


def _pairs(location: Location, format: str | None, encoding: str, wanted: FieldChoice) -> list[PlacedPair]:
    folder = folder_at(location)
    if folder and not (format or wanted.columns or wanted.text or (wanted.task == "language" and _is_flat(folder))):
        return _folders(folder, encoding)
    return [pair for each in files_at(location) for pair in _file_pairs(Source(each, encoding), format, wanted)]


def _file_pairs(file: Source, format: str | None, wanted: FieldChoice) -> list[PlacedPair]:
    is_guess = format is None
    if format is None:
        format, is_table = detect(file, "documents", wanted=wanted)
        if not is_table:
            has_commas = wanted.columns or (wanted.task != "language" and opens_with_label_and_comma(file))
            format = "csv" if has_commas else "lines" if wanted.task == "language" else "opennlp"
    if format != "lines" and (read_records := formats()[format].read_records):
        examples: Iterable[Example] = (each for part in read_records(file, wanted) for each in _labelled(part))
    else:
        refuse_options({"columns": wanted.columns, "text": wanted.text}, format)
        examples = _named_lines(file) if format == "lines" else opennlp_lines(file)
    pairs, empty = [], []
    for line, text, label in examples:
        label = label.strip()
        if not 0 < len(label) <= _LONGEST_LABEL:
            cause = f"the label has over {_LONGEST_LABEL} characters. {NAME_THEM}" if label else "no label. Add one."
            raise TaggerError(f"{file.name}:{line}: {cause}")
        if text.strip():
            pairs.append((text.strip(), label, file.name, line))
        else:
            empty.append(line)
    if empty:
        log.warning(f"{file.name}:{empty[0]}: left out this row, which has no text. There are {len(empty):,} in all.")
    if not pairs and format == "lines":
        log.warning(f"{file.name}: left out, since it is empty.")
    elif not pairs:
        raise TaggerError(f"{file.name}: no documents. Give a file with a label and a text on each line.")
    if is_guess and format == "opennlp":
        _check_first_words(file.name, Counter(label for _, label, _, _ in pairs))
    return pairs


def _check_first_words(file: str, counts: Counter[str]) -> None:
    """Text with no labels would be read as if each line's first word were one."""
    if len(counts) > _FEW_LABELS and 2 * list(counts.values()).count(1) > len(counts):
        raise TaggerError(
            f"{file}: the lines seem to have no labels, since most first words occur once. "
            "Put a label and a tab before each text. If those words are labels, say --format opennlp."
        )


def _is_flat(folder: Path) -> bool:
    return not any(path.is_dir() and path.name[0] != "." for path in folder.iterdir())


def _folders(folder: Path, encoding: str) -> list[PlacedPair]:
    """Each file is a document, and the folder that it lies under is its label."""
    files = [(file, file.relative_to(folder).parts) for file in data_files(folder, prose=True)]
    labels = {parts[0] for _, parts in files if len(parts) > 1}
    if not labels:
        raise TaggerError(
            f"{shown(folder)}: expected a folder for each category, with a file for each document. "
            "If these files have a label on each line, name their --format. If each is one category, that is lines."
        )
    if {label.lower() for label in labels} <= _SPLITS:
        raise TaggerError(
            f"{shown(folder)}: its folders are splits, not categories. Name one, such as its {min(labels)}."
        )
    if loose := [parts[0] for _, parts in files if len(parts) == 1]:
        log.warning(f"{shown(folder)}: left out what lies in no category's folder: {', '.join(loose):.200}")
    sources = ((Source(file, encoding), parts[0]) for file, parts in files if len(parts) > 1)
    return [("".join(source.texts()).strip(), label, source.name, 1) for source, label in sources]


def _lines(file: Source) -> Iterator[tuple[int, str]]:
    for block in file.blocks():
        lines = enumerate(block.data.decode().split("\n"), block.first_line)
        yield from ((number, line.removeprefix(BOM)) for number, line in lines if line.strip())


def opennlp_lines(file: Source) -> Iterator[Example]:
    for number, line in _lines(file):
        label, *text = line.split(None, 1)
        if not text:
            raise TaggerError(f"{file.name}:{number}: expected a label, a space and a text. Check the --format.")
        if text[0].startswith("__label__"):  # As fastText allows.
            raise TaggerError(f"{file.name}:{number}: this line has a second label, but a document has one. Choose.")
        yield number, text[0], label


def _named_lines(file: Source) -> Iterator[Example]:
    if file.name.startswith("<"):
        raise TaggerError(
            f"{file.name}: a stream has no name to take a label from. Put a label and a tab before each text."
        )
    label = Path(file.name.removesuffix(".gz")).stem
    return ((number, line, label) for number, line in _lines(file))


def _labelled(records: Records) -> Iterator[Example]:
    labels = records.column(str(records.label_field))
    for line, text, label in zip(records.lines, records.texts(), labels, strict=True):
        name = label_name(label[0] if isinstance(label, list) and len(label) == 1 else label)  # doccano lists it.
        if name is None:
            raise TaggerError(f'{records.file}:{line}: expected a "text" and one "label". Give both in each record.')
        if name.strip() or text.strip():  # A spreadsheet keeps its empty rows.
            yield line, text, name
