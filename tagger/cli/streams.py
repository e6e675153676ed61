"""Where a command reads and writes. `-` is standard input or output."""

import json
import os
import stat
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any

from tagger.errors import TaggerError
from tagger.families import family_of

if TYPE_CHECKING:
    from tagger.cli.options import Reading
    from tagger.corpora.report import Report
    from tagger.evaluation import Scores
    from tagger.model import Model
    from tagger.training.results import CrossValidation, Tuning

STANDARD = "-"


def located(name: str) -> str | IO[bytes]:
    from tagger.corpora.source import standard_input

    return standard_input() if name == STANDARD else name


def read_gold(model: "Model", names: list[str], split: str, reading: "Reading") -> Any:
    """Data to score this model on. Of a folder or corpus that holds splits, `split` is taken."""
    from tagger.corpora import Corpus
    from tagger.corpora.catalogue import with_split
    from tagger.streaming.columns import read_for, read_labelled

    places = [located(with_split(name, split)) for name in names]
    if family_of(model.task).read:
        return read_labelled(places, model.task, split, **reading._asdict())
    return Corpus.concatenate([read_for(model, place, split=split, **reading._asdict()) for place in places])


@contextmanager
def writing(name: str, inputs: Iterable[str | None]) -> Iterator[IO[bytes]]:
    """A file appears whole or not at all."""
    from tagger.corpora.outputs import data_output

    refuse_input(name, inputs)
    with data_output(name) as stream:
        yield stream


def check_writable(name: str, inputs: Iterable[str | None]) -> None:
    """Fail now if writing would fail later, and leave nothing behind."""
    if not Path(name).is_fifo():  # Its reader would take the trial for the end.
        with suppress(_TrialOver), writing(name, inputs):
            raise _TrialOver


def for_output(name: str, models: Iterable["Model"], in_colour: bool) -> Callable[[bytes], bytes]:
    """What tagged text passes through. Only a terminal's is changed."""
    from tagger.terminal import display

    if name != STANDARD or not sys.stdout.isatty():
        return bytes
    span_models = (model for model in models if in_colour and model.task != "pos")
    return display(kind for model in span_models for role, kind in model.label_set.parts if role != "O")


def print_scores(scores: "Scores | Report | CrossValidation | Tuning", as_json: bool) -> None:
    print_result(scores.as_dict() if as_json else str(scores))


def print_result(result: str | dict[str, Any]) -> None:
    sys.stdout.buffer.write(f"{result if isinstance(result, str) else json.dumps(result)}\n".encode())


class _TrialOver(Exception):
    pass


def refuse_input(output: str, inputs: Iterable[str | None]) -> None:
    from tagger.corpora.inputs import files_read

    shown = "standard output" if output == STANDARD else output
    target = _identity(output, 1)
    for name in filter(None, inputs):
        is_folder = name != STANDARD and Path(name).is_dir()
        if is_folder and output != STANDARD and Path(os.path.realpath(output)).is_relative_to(Path(name).resolve()):
            raise TaggerError(f"{shown}: the output is inside the input folder {name}. Choose a path outside it.")
        files = map(str, files_read(name)) if target and name != STANDARD else [name]
        if target and any(_identity(file, 0) == target for file in files):
            raise TaggerError(f"{shown}: the output is also an input, which would be lost. Choose another output path.")


def _identity(name: str, standard_descriptor: int) -> tuple[int, int] | None:
    """The same for all names and links of one regular file."""
    try:
        status = os.fstat(standard_descriptor) if name == STANDARD else Path(name).stat()
    except OSError:
        return None
    return (status.st_dev, status.st_ino) if stat.S_ISREG(status.st_mode) else None
