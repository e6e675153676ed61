"""Which column of a file is a model's: to score it against, or to give the file back with its predictions."""

import io
from collections.abc import Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

from tagger.corpora import Column, Corpus, read
from tagger.corpora.detection import detect
from tagger.corpora.formats.conllu import TAG_FIELDS, field_for
from tagger.corpora.inputs import inputs_of
from tagger.corpora.registry import Options
from tagger.corpora.source import Location, Source
from tagger.support.errors import TaggerError
from tagger.tasks.pipeline.runner import Step
from tagger.tasks.tokens.model import Model


def tag_field_of(model: Model | Step, source: Source) -> str:
    """The CoNLL-U field whose tags the model knows or, where the file does not show, the one that its tags suit."""
    rows = [line.decode(errors="ignore").split("\t") for line in source.sample()]
    known, suited = set(model.labels), field_for(Column.of(model.labels))

    def merit(name: str) -> tuple[bool, bool]:
        tags = [row[TAG_FIELDS[name]] for row in rows if row[0].isdigit() and len(row) > TAG_FIELDS[name]]
        return 2 * sum(tag in known for tag in tags) > len(tags), TAG_FIELDS[name] == suited

    return max(TAG_FIELDS, key=merit)


def read_for(
    model: Model,
    location: Location,
    format: str | None,
    encoding: str,
    columns: str | None,
    label: str | None,
    split: str = "test",
    **options: Any,
) -> Corpus:
    """Read a file with the labels of the model's task. Of a folder that holds splits, `split` is taken."""
    parts = []
    for each in inputs_of(location, format, split):
        place, field = each.location, label
        if model.task == "pos" and label is None and each.format is None:
            place, source = _peeked(place, encoding)
            if (format or detect(source).format) == "conllu":
                field = tag_field_of(model, source)
        parts.append(
            read(place, format=format, encoding=encoding, columns=columns, label=field, gold_for=model, **options)
        )
    return Corpus.concatenate(parts)


def _peeked(location: Location, encoding: str) -> tuple[Location, Source]:
    """A look at the head, and the input from its start: a pipe cannot be read twice, so it is kept in memory."""
    if isinstance(location, str | PathLike):
        if not Path(location).is_fifo():
            return location, Source(location, encoding)
        name, data = str(location), Path(location).read_bytes()
    else:
        name, data = getattr(location, "name", "<stream>"), location.read()
    return _stream_of(data, name), Source(_stream_of(data, name), encoding)


def _stream_of(data: bytes, name: str) -> io.BytesIO:
    stream = io.BytesIO(data)
    stream.name = name
    return stream


def options_for(models: Sequence[Step], source: Source, format: str, given: Options) -> list[Options]:
    """For each model, what tells the format where its predictions go."""
    chosen = [replace(given, task=model.task) for model in models]
    if format == "conllu":
        chosen = [
            replace(options, label=given.label or tag_field_of(model, source)) if model.task == "pos" else options
            for model, options in zip(models, chosen, strict=True)
        ]
        if len({(options.task, options.label) for options in chosen}) < len(chosen):
            raise TaggerError("two of these models would write the same CoNLL-U field. Choose --to conll or jsonl.")
    return chosen
