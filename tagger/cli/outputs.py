"""What commands write: reports, models and corpora."""

import json
import sys
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol

from tagger.cli.streams import STANDARD, check_writable, refuse_input
from tagger.support.errors import TaggerError

if TYPE_CHECKING:
    from tagger.corpora import Corpus


class Report(Protocol):
    """A result that a command can print. Its `str` is for people."""

    def as_dict(self) -> dict[str, Any]: ...


def print_report(report: Report, as_json: bool) -> None:
    print_result(report.as_dict() if as_json else str(report))


def print_result(result: str | dict[str, Any]) -> None:
    sys.stdout.buffer.write(f"{result if isinstance(result, str) else json.dumps(result)}\n".encode())


def check_model_output(output: str, *inputs: Iterable[str | None] | None) -> None:
    if output == STANDARD:
        raise TaggerError("a model is not written to standard output. Give -o a file name.")
    check_writable(output, [name for names in inputs for name in names or []])


class CorpusOutput(NamedTuple):
    name: str
    format: str
    inputs: list[str]  # Which it must not replace.

    @classmethod
    def checked(cls, name: str, to: str | None, inputs: list[str]) -> "CorpusOutput":
        """Fails now if writing would fail later. Standard output is conll, unless `to` says otherwise."""
        from tagger.corpora.registry import format_for, format_named, formats, writer_named

        chosen = format_for(name, to or ("conll" if name == STANDARD else None))
        if chosen is None:
            names = ", ".join(format.name for format in formats().values() if format.writer)
            raise TaggerError(f"the output's name does not show a format. Choose --to from {names}.")
        if not format_named(writer_named(chosen).name).bundle:
            check_writable(name, inputs)
        return cls(name, chosen, inputs)

    def write(self, corpus: "Corpus", scheme: str = "IOB2") -> None:
        from tagger.corpora import write

        write(corpus, self.name, self.format, scheme=scheme, check=lambda path: refuse_input(str(path), self.inputs))
