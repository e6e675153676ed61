"""Tagging one file of many into a folder, with a receipt that tells a later run whether it is finished."""

import hashlib
import json
import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tagger.corpora.inputs import inputs_of
from tagger.corpora.source import STANDARD
from tagger.streaming.text import TEXT_FORMATS
from tagger.support.errors import TaggerError
from tagger.support.files import atomic_write

RECEIPTS = ".receipts"


@dataclass(frozen=True)
class FileJob:
    """One input file to tag, and its output. Paths are absolute, since a worker has its own working folder."""

    source: Path
    companions: Sequence[Path]  # The files that are read with it, such as brat's annotations.
    output: Path
    receipt: Path

    def run(self, recipe: str, tag: Callable[[list[Path]], Iterable[bytes]]) -> bool:
        """Tag the input into the output, and return whether there was work to do.

        There is none if the output is already what `recipe`, a digest of the models and options, makes of this
        input.
        """
        paths = list(dict.fromkeys([self.source, *self.companions]))
        made_of = {"recipe": recipe, "input": [_digest(path) for path in paths if not path.is_dir()]}
        if self.output.is_file():
            earlier = self._read_receipt()
            if earlier.get("made of") == made_of and earlier.get("output") == _digest(self.output):
                return False
            self._refuse_to_replace(Path(earlier.get("source", self.source)))
        for path in self.output, self.receipt:
            path.parent.mkdir(parents=True, exist_ok=True)
        written = hashlib.sha256()
        with atomic_write(self.output, "wb") as stream:
            for part in tag(paths):
                stream.write(part)
                written.update(part)
            # The receipt lands first, and counts only once the output matches it.
            with atomic_write(self.receipt) as receipt:
                json.dump({"source": str(self.source), "made of": made_of, "output": written.hexdigest()}, receipt)
        return True

    def _read_receipt(self) -> dict[str, Any]:
        try:
            return dict(json.loads(self.receipt.read_bytes()))
        except (FileNotFoundError, TypeError, ValueError):
            return {}

    def _refuse_to_replace(self, earlier_source: Path) -> None:
        if earlier_source.exists() and not earlier_source.samefile(self.source):
            raise TaggerError(
                f"{self.source}: its output {self.output} holds the result for {earlier_source}, which would be lost. "
                "Choose another output folder."
            )


def plan(inputs: Sequence[str | os.PathLike[str]], folder: Path, options: Mapping[str, Any]) -> list[FileJob]:
    """The outputs lie in `folder` as the inputs do in the deepest folder that holds them all."""
    if STANDARD in inputs or not all(isinstance(each, str | os.PathLike) for each in inputs):
        raise TaggerError("workers cannot read a stream. Name files or folders that they can open, with --input.")
    format = options.get("format")
    is_plain = format in TEXT_FORMATS or (
        not format and any(map(options.get, ("columns", "text", "label", "documents")))
    )
    found = inputs_of(inputs, "conll" if is_plain else format, "test", prose=format in (None, *TEXT_FORMATS))
    sources = {_checked(each.location): [_absolute(file) for file in each.files] for each in found}
    folder, given_folders = _absolute(folder), [_absolute(each) for each in inputs if Path(each).is_dir()]
    if folder.exists() and not folder.is_dir():
        raise TaggerError(f"{folder}: this is a file, and the output of many files is a folder. Choose another path.")
    for given in given_folders:
        if folder.resolve().is_relative_to(given.resolve()):
            raise TaggerError(f"{folder}: the output is inside the input folder {given}. Choose a path outside it.")
    root = os.path.commonpath([*given_folders, *(source.parent for source in sources)])
    jobs = []
    for source, companions in sources.items():
        name = f"{source.relative_to(root)}.{options.get('to') or 'tagged'}"
        jobs.append(FileJob(source, companions, folder / name, folder / RECEIPTS / name))
    for lost in {job.output.resolve() for job in jobs} & {source.resolve() for source in sources}:
        raise TaggerError(f"{lost}: the output is also an input, which would be lost. Choose another output folder.")
    return jobs


def _checked(location: Any) -> Path:
    if not (Path(location).is_file() or Path(location).is_dir()):
        raise TaggerError(f"{location}: no such file or folder. Name one that the workers can open.")
    return _absolute(location)


def _absolute(path: str | os.PathLike[str]) -> Path:
    """Make a path absolute. A link to a file keeps its own name, which may show its format."""
    path = Path(path)
    return path.resolve() if path.is_dir() else path.parent.resolve() / path.name


def _digest(path: Path) -> str:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()
