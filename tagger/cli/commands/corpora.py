from enum import StrEnum
from typing import Annotated

from typer import Argument, BadParameter

from tagger.cli import options


class Action(StrEnum):
    LIST = "list"
    FETCH = "fetch"


def command(
    action: Annotated[Action, Argument(metavar="list|fetch", help="Show the catalogue, or download from it.")],
    names: Annotated[list[str] | None, Argument(metavar="[NAME[/SPLIT]]...", help="What to fetch.")] = None,
    quiet: options.Quiet = False,
) -> None:
    """List public corpora with their licences, or download them.

    fetch prints the path of each file. Other commands take corpus:NAME or corpus:NAME/SPLIT as data, and download it
    when they first need it.

    \b
    Example:
      tagger corpora list
    """
    from tagger.corpora import catalogue

    if bool(names) != (action is Action.FETCH):
        raise BadParameter("fetch takes one or more names, and list takes none.")
    for name in names or []:
        print(*catalogue.fetch(name), sep="\n")
    if action is Action.LIST:
        for name, entry in catalogue.entries().items():
            print(f"{name}: {entry.about}\n  Splits:  {', '.join(entry.splits)}")
            print(f"  Licence: {entry.licence}\n  Credit:  {entry.credit}")
