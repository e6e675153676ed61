"""OpenNLP's command-line tools, with their flags and streams. A component's module lists its tools in `TOOLS`."""

from collections.abc import Sequence
from difflib import get_close_matches
from importlib import import_module

from tagger.errors import TaggerError
from tagger.opennlp.tools.tool import Console, Tool

_COMPONENTS = ("sentence_detector", "tokenizer", "pos_tagger", "chunker", "name_finder", "parser", "documents")


def all_tools() -> dict[str, Tool]:
    return {tool.name: tool for name in _COMPONENTS for tool in import_module(f"{__name__}.{name}").TOOLS}


def run(arguments: Sequence[str], console: Console) -> None:
    """`arguments` are those of the `opennlp` command."""
    tools = all_tools()
    if not arguments:
        return console.print("Usage: tagger opennlp TOOL [help]", "where TOOL is one of:", *map("  {}".format, tools))
    name, _, form = arguments[0].partition(".")
    if name not in tools:
        choices = get_close_matches(name, tools, n=1, cutoff=0.85) or tools
        raise TaggerError(f"the tool {name} is not supported. Choose from {', '.join(choices)}.")
    tools[name].call(form or "opennlp", arguments[1:], console)
