from enum import StrEnum
from typing import Annotated

from typer import BadParameter

from tagger.cli import options
from tagger.cli.outputs import print_result
from tagger.cli.parameters import Argument


class Action(StrEnum):
    LIST = "list"
    FETCH = "fetch"


def command(
    action: Annotated[
        Action, Argument(metavar="[list|fetch]", help="Show the catalogue, which is the default, or download from it.")
    ] = Action.LIST,
    names: Annotated[list[str] | None, Argument(metavar="[NAME[/SPLIT]...]", help="What to fetch.")] = None,
    json: options.Json = False,
) -> None:
    """List public corpora and their licences, or download them.

    fetch prints the path of each file. Other commands take corpus:NAME or corpus:NAME/SPLIT as data, and download it
    when they first need it.

    \b
    Example:
      tagger corpora list
    """
    if bool(names) != (action is Action.FETCH):
        raise BadParameter("fetch takes one or more names, and list takes none.")
    if names:
        _fetch(names, json)
    else:
        _list(json)


def _fetch(names: list[str], as_json: bool) -> None:
    from tagger.corpora.catalogue import fetch

    paths = {name: list(map(str, fetch(name))) for name in names}
    print_result(paths if as_json else "\n".join(path for name in names for path in paths[name]))


def _list(as_json: bool) -> None:
    from tagger.corpora.catalogue import entries

    for_json = {
        name: {"about": entry.about, "splits": list(entry.splits), "licence": entry.licence, "credit": entry.credit}
        for name, entry in entries().items()
    }
    blocks = (
        f"{name}: {entry.about}\n  Splits:  {', '.join(entry.splits)}\n"
        f"  Licence: {entry.licence}\n  Credit:  {entry.credit}"
        for name, entry in entries().items()
    )
    print_result(for_json if as_json else "\n".join(blocks))
