"""CoNLL-U files as every part of a pipeline needs them: as raw text, as pieces, and as labelled words."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from io import BytesIO
from os import PathLike
from typing import Any

from tagger.corpora import Corpus, read
from tagger.corpora.catalogue import with_split
from tagger.corpora.detection import detect
from tagger.corpora.inputs import inputs_of
from tagger.corpora.source import Location, Source
from tagger.corpora.tables.conllu_rows import Lines
from tagger.support.errors import TaggerError
from tagger.tasks.families import ALL, refuse_unused
from tagger.tasks.segments.reading import Sentence, sentences_in

NEEDS_CONLLU = f"the task {ALL} takes a treebank. Give the path of a CoNLL-U file, or a list of them."


@dataclass(frozen=True, eq=False)
class Treebank:
    files: Sequence[tuple[str, bytes]]  # Each one's name, and its content in UTF-8.

    @classmethod
    def of(cls, data: Any, split: str) -> "Treebank":
        """A treebank from its files, or from a corpus that was read from them."""
        if isinstance(data, Treebank):
            return data
        if isinstance(data, Corpus) and data.fields:
            lines = [each.data + b"\n\n" for each in data.fields.records if isinstance(each, Lines)]
            if len(lines) == len(data):
                return cls([("<corpus>", b"".join(lines))])
        if not are_paths(data):
            raise TaggerError(NEEDS_CONLLU)
        places = [data] if isinstance(data, str | PathLike) else data
        return read_for_task([with_split(each, split) if isinstance(each, str) else each for each in places], split)

    @cached_property
    def sentences(self) -> list[Sentence]:
        found: list[Sentence] = []
        for stream in self._streams():
            if not (own := sentences_in(Source(stream))):
                raise TaggerError(f"{stream.name}: there is no text in it. Give a data file.")
            found += [own[0]._replace(opens_paragraph=True), *own[1:]]
        return found

    def has(self, field: int) -> bool:
        """Whether any word has a value in this field."""
        return any(row[field] != "_" for each in self.sentences for token in each.tokens for row in token.rows)

    def corpus(self, task: str) -> Corpus:
        label = "upos" if task == "pos" else None
        return read(self._streams(), format="conllu", task=task, label=label, partial=True)

    def _streams(self) -> list[BytesIO]:
        streams = [BytesIO(content) for _, content in self.files]
        for stream, (name, _) in zip(streams, self.files, strict=True):
            stream.name = name
        return streams


def are_paths(data: object) -> bool:
    each = data if isinstance(data, list | tuple) and data else [data]
    return all(isinstance(place, str | PathLike) for place in each)


def read_for_task(
    locations: Iterable[Location], split: str, format: str | None = None, encoding: str = "utf-8", **others: object
) -> Treebank:
    """Read a treebank with the options of `read`. Of a folder that holds splits, `split` is taken."""
    refuse_unused(ALL, others)
    files = []
    for each in inputs_of(locations, "conllu", split):
        source = Source(each.location, encoding)
        if (format or detect(source).format) != "conllu":
            raise TaggerError(f"{source.name}: {NEEDS_CONLLU}")
        files.append((source.name, b"".join(block.data for block in source.blocks())))
    return Treebank(files)
