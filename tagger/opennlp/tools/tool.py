"""The kinds of tool: filters take model files and a stream, and the others take flags and a data file."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import IO, Generic, NamedTuple, Protocol, TypeVar

from tagger.corpora.source import Location
from tagger.opennlp.tools.flags import Flags
from tagger.support.errors import TaggerError

Samples = TypeVar("Samples")


@dataclass(frozen=True)
class Console:
    input: Callable[[], Location]
    output: IO[bytes]
    writing: Callable[[str, Iterable[str | None]], AbstractContextManager[IO[bytes]]]  # A file that is no input.

    def print(self, *lines: str) -> None:
        self.output.write("".join(f"{line}\n" for line in lines).encode())


class Tool(Protocol):
    @property
    def name(self) -> str: ...

    def call(self, form: str, arguments: Sequence[str], console: Console) -> None: ...


def asks_for_help(arguments: Sequence[str]) -> bool:
    return list(arguments) in (["help"], ["--help"], ["-h"])


@dataclass(frozen=True)
class Filter:
    name: str
    models: str  # As the usage line shows them: "", "model" or "model...".
    answer: Callable[..., Iterator[bytes]]  # Of the input and the model files.

    def call(self, form: str, arguments: Sequence[str], console: Console) -> None:
        usage = " ".join(["Usage: tagger opennlp", self.name, *self.models.split(), "< text"])
        if asks_for_help(arguments):
            return console.print(usage)
        if form != "opennlp":
            raise TaggerError(f"{self.name} has no data forms, so .{form} is not supported. {usage}")
        if flags := [argument for argument in arguments if argument.startswith("-")]:
            raise TaggerError(f"{self.name} takes no flags, so {flags[0]} is not supported. {usage}")
        if len(arguments) != bool(self.models) and not (arguments and self.models.endswith("...")):
            raise TaggerError(f"wrong number of models. {usage}")
        for part in self.answer(console.input(), *arguments):
            console.output.write(part)
            console.output.flush()


class Form(NamedTuple, Generic[Samples]):
    """A format of data files, chosen by a suffix to the tool's name."""

    read: Callable[[Flags], Samples]
    flags: str = ""

    @property
    def declared(self) -> str:
        return f"{self.flags} -data file [-encoding name]"


@dataclass(frozen=True)
class DataTool(Generic[Samples]):
    name: str
    flags: str  # As the usage line shows them: "-model file [-params file]".
    forms: Mapping[str, Form[Samples]]
    work: Callable[[Callable[[Flags], Samples], Flags, Console], None]

    def call(self, form: str, arguments: Sequence[str], console: Console) -> None:
        if form not in self.forms:
            choices = ", ".join(f"{self.name}.{name}".removesuffix(".opennlp") for name in self.forms)
            raise TaggerError(f"the data form .{form} is not supported. Choose from {choices}.")
        name = f"{self.name}.{form}".removesuffix(".opennlp")
        declared = f"{self.flags} {self.forms[form].declared}"
        if asks_for_help(arguments):
            return console.print(Flags.usage(name, declared))
        self.work(self.forms[form].read, Flags.parse(name, declared, arguments), console)


@dataclass(frozen=True)
class Converter(Generic[Samples]):
    """Prints a data file in OpenNLP's own format. The file's form is the first argument, not a suffix."""

    name: str
    forms: Mapping[str, Form[Samples]]
    write: Callable[[Samples, Flags], bytes]

    def call(self, form: str, arguments: Sequence[str], console: Console) -> None:
        usage = f"Usage: tagger opennlp {self.name} help|{'|'.join(self.forms)} [help|flags...]"
        if not arguments or asks_for_help(arguments):
            return console.print(usage)
        if form != "opennlp":
            raise TaggerError(f"{self.name} takes its data form after a space, not after a dot. {usage}")
        form, *arguments = arguments
        if form not in self.forms:
            raise TaggerError(f"the data form {form} is not supported. {usage}")
        name, declared = f"{self.name} {form}", self.forms[form].declared
        if asks_for_help(arguments):
            return console.print(Flags.usage(name, declared))
        flags = Flags.parse(name, declared, arguments)
        console.output.write(self.write(self.forms[form].read(flags), flags))
