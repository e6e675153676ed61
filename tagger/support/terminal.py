"""Text for a terminal or a table, where no character of the user's may act as a command."""

import io
import os
import re
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from itertools import cycle
from typing import IO, Any

# Controls, line separators, switches of writing direction, and halves of a character.
_UNSAFE = "\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff"
_IN_A_LINE = re.compile(f"[{_UNSAFE}\t\n\r]")
_IN_A_TEXT = re.compile(f"[{_UNSAFE}]|\r(?!\n)")
_COLOURS = (36, 33, 35, 32, 34, 31)


def printable(text: str) -> str:
    """On one line, with control characters spelled as JSON spells them."""
    return _IN_A_LINE.sub(_spelled, text)


def aligned(rows: Iterable[Sequence[str]], indent: str = "  ") -> list[str]:
    """Printable lines, with the cells in columns."""
    cells = [list(map(printable, row)) for row in rows]
    widths = [min(40, max(map(len, column))) for column in zip(*cells, strict=True)]
    return [indent + "  ".join(map(str.ljust, row, widths)).rstrip() for row in cells]


class Escaping(io.BufferedIOBase):
    """A stream to a terminal. All that commands show passes through one, which spells out control characters."""

    def __init__(self, stream: IO[bytes]) -> None:
        self._stream = stream
        self.style: Callable[[str], str] = str  # Applied after escaping, so it alone can add colour.

    def write(self, data: Any) -> int:
        text = _IN_A_TEXT.sub(_spelled, bytes(data).decode(errors="backslashreplace"))
        self._stream.write(self.style(text).encode())
        return len(data)

    def flush(self) -> None:
        if not self._stream.closed:
            self._stream.flush()

    def writable(self) -> bool:
        return True

    def fileno(self) -> int:
        return self._stream.fileno()

    def isatty(self) -> bool:
        return self._stream.isatty()


def colouring(span_types: Iterable[str]) -> Callable[[str], str]:
    """Colours the spans of these types in tagged output. Colour adds and hides no text."""
    wants_colour = not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
    colours = dict(zip(sorted(set(map(printable, span_types))), cycle(_COLOURS))) if wants_colour else {}
    types = "|".join(map(re.escape, colours))
    inline = rf"(?P<open><START:?(?P<type>{types})> )(?P<words>(?:(?!<START).)+?)(?P<close> <END>)"
    row = rf"^(?P<row>.*[\t ][BIMESLU]-(?P<row_type>{types}))(?=\r?$)"
    spans = re.compile(f"{inline}|{row}", re.MULTILINE)

    def coloured(span: re.Match[str]) -> str:
        if span["row"]:
            return _styled(span["row"], 1, colours[span["row_type"]])
        colour = colours[span["type"]]
        return _styled(span["open"], 2, colour) + _styled(span["words"], 1, colour) + _styled(span["close"], 2, colour)

    return partial(spans.sub, coloured) if colours else str


def _spelled(character: re.Match[str]) -> str:
    return f"\\u{ord(character[0]):04x}"


def _styled(text: str, weight: int, colour: int) -> str:
    return f"\x1b[{weight};{colour}m{text}\x1b[0m"
