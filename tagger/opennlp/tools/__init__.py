"""OpenNLP's command-line tools, with their flags and streams. A component's module lists its tools in `TOOLS`."""

from collections.abc import Sequence
from difflib import get_close_matches

from tagger.opennlp.tools import (
    chunker,
    documents,
    lemmatizer,
    name_finder,
    parser,
    pos_tagger,
    sentence_detector,
    tokenizer,
)
from tagger.opennlp.tools.tool import Console, Tool
from tagger.support.errors import TaggerError

_MODULES = (sentence_detector, tokenizer, pos_tagger, lemmatizer, chunker, name_finder, parser, documents)
_TOOLS: dict[str, Tool] = {tool.name: tool for module in _MODULES for tool in module.TOOLS}


def run(arguments: Sequence[str], console: Console) -> None:
    """Run the tool that the arguments of an `opennlp` command name, or list the tools if there are none."""
    if not arguments:
        return console.print("Usage: tagger opennlp TOOL [help]", "where TOOL is one of:", *map("  {}".format, _TOOLS))
    name, _, form = arguments[0].partition(".")
    if name not in _TOOLS:
        by_lowered = {known.lower(): known for known in _TOOLS}
        choices = [by_lowered[near] for near in get_close_matches(name.lower(), by_lowered, n=1, cutoff=0.85)]
        raise TaggerError(f"the tool {name} is not supported. Choose from {', '.join(choices or _TOOLS)}.")
    _TOOLS[name].call(form or "opennlp", arguments[1:], console)
