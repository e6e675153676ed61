from typing import Annotated

from typer import Argument, Option

from tagger.cli import options
from tagger.cli.streams import print_result


def command(
    model: Annotated[str, Argument(metavar="MODEL", help="A model file.")],
    top: Annotated[int, Option(metavar="N", min=0, help="How many features to show for each label.")] = 10,
    json: options.Json = False,
    plugins: options.Plugins = None,
) -> None:
    """Show a model's settings and strongest features.

    \b
    Example:
      tagger inspect ner.model --top 5
    """
    from tagger import inspect, load

    inspection = inspect(load(model), top)
    print_result(inspection.as_dict() if json else str(inspection))
