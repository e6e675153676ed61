"""Where, and in which format, a command writes a corpus."""

from typing import TYPE_CHECKING, NamedTuple

from tagger.cli.streams import STANDARD, check_writable, refuse_input
from tagger.errors import TaggerError

if TYPE_CHECKING:
    from tagger.corpora import Corpus


class CorpusOutput(NamedTuple):
    name: str
    format: str
    inputs: list[str]  # Which it must not replace.

    @classmethod
    def checked(cls, name: str, to: str | None, inputs: list[str], on_screen: str | None = None) -> "CorpusOutput":
        """Fails now if writing would fail later. `on_screen` is the format of standard output, unless `to` is given."""
        from tagger.corpora.registry import format_for, format_named, formats

        to = to or (on_screen if name == STANDARD else None)
        chosen = format_named(to) if to else format_for(name)
        if chosen is None:
            raise TaggerError(f"the output's name does not show a format. Choose --to from {', '.join(formats())}.")
        if not chosen.bundle:
            check_writable(name, inputs)
        return cls(name, chosen.name, inputs)

    def write(self, corpus: "Corpus", scheme: str = "IOB2") -> None:
        from tagger.corpora import write

        write(corpus, self.name, self.format, scheme=scheme, check=lambda path: refuse_input(str(path), self.inputs))
