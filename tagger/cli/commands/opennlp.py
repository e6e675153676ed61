import sys
from typing import Annotated

from tagger.cli.parameters import Argument
from tagger.cli.streams import STANDARD, located, writing

SETTINGS = {"allow_interspersed_args": False}  # What follows the tool's name is the tool's to parse.


def command(
    arguments: Annotated[
        list[str] | None, Argument(metavar="TOOL [ARGUMENTS]...", help="Without a tool, lists them all.")
    ] = None,
) -> None:
    """Run one of Apache OpenNLP's tools, with its flags and output.

    \b
    Example:
      tagger opennlp TokenNameFinderTrainer -lang en -data names.train -model names.bin
      tagger opennlp TokenNameFinder names.bin < tokens.txt
      tagger opennlp POSTaggerTrainer.conllu help
    """
    from tagger.opennlp.tools import run
    from tagger.opennlp.tools.tool import Console

    run(arguments or [], Console(lambda: located(STANDARD), sys.stdout.buffer, writing))
