"""OpenNLP's `-name value` flags."""

import re
from collections.abc import Sequence
from itertools import zip_longest
from pathlib import Path
from typing import Self

from tagger.opennlp.descriptor_parser import Resources
from tagger.opennlp.descriptors import files_in
from tagger.opennlp.params import Params
from tagger.support.errors import TaggerError

_DECLARATION = re.compile(r"(\[?)-(\w+) [^\s\]]+\]?")


class Flags(dict[str, str]):
    """A tool's command-line flags: each value by its name, without the hyphen."""

    @staticmethod
    def usage(tool: str, declared: str) -> str:
        shown = {found[2]: found[0] for found in _DECLARATION.finditer(declared)}
        return " ".join(["Usage: tagger opennlp", tool, *shown.values()])

    @classmethod
    def parse(cls, tool: str, declared: str, arguments: Sequence[str]) -> Self:
        is_optional = {name: bool(bracket) for bracket, name in _DECLARATION.findall(declared)}
        usage, flags = cls.usage(tool, declared), cls()
        for flag, value in zip_longest(arguments[::2], arguments[1::2]):
            if not flag.startswith("-") or flag[1:] not in is_optional:
                raise TaggerError(f"{tool}: {flag} is not supported. {usage}")
            if value is None or (value.startswith("-") and value[1:] in is_optional):
                raise TaggerError(f"{tool}: {flag} needs a value. {usage}")
            flags[flag[1:]] = value
        if missing := [name for name, optional in is_optional.items() if not optional and name not in flags]:
            raise TaggerError(f"{tool}: -{missing[0]} is missing. {usage}")
        return flags

    @property
    def encoding(self) -> str:
        return self.get("encoding", "utf-8")

    @property
    def resources(self) -> Resources | None:
        return files_in(Path(self["resources"])) if "resources" in self else None

    def params(self, defaults: Params | None = None) -> Params:
        return Params.read(self.get("params"), defaults)

    def choice(self, name: str, *choices: str) -> str:
        """The first choice is the default."""
        if (value := self.get(name, choices[0])) not in choices:
            raise TaggerError(f"-{name} {value} is not supported. Give {' or '.join(choices)}.")
        return value

    def switch(self, name: str, default: bool = False) -> bool:
        if (value := self.get(name, str(default)).lower()) not in ("true", "false"):
            raise TaggerError(f"-{name} must be true or false, not {self[name]!r}.")
        return value == "true"

    def number(self, name: str, default: int, least: int) -> int:
        value = self.get(name, str(default))
        if not re.fullmatch("[0-9]{1,9}", value) or int(value) < least:
            raise TaggerError(f"-{name} must be a whole number from {least} up, not {value!r}.")
        return int(value)

    def fraction(self, name: str, default: float) -> float:
        value = self.get(name, str(default))
        if not re.fullmatch(r"[0-9]*\.?[0-9]+", value) or not 0 < float(value) <= 1:
            raise TaggerError(f"-{name} must be above 0 and at most 1, such as {default}; not {value!r}.")
        return float(value)

    def content(self, name: str) -> bytes | None:
        """Read the file that a flag names. Returns None if the flag was not given."""
        try:
            return Path(self[name]).read_bytes() if name in self else None
        except OSError as error:
            raise TaggerError(f"{self[name]}: cannot read: {error.strerror}. Check -{name}.") from None
