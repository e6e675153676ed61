from typing import Annotated

from typer import Argument, Option

from tagger.cli import options
from tagger.cli.streams import located, print_scores


def command(
    gold: Annotated[str, Argument(metavar="GOLD", help="The file with the right labels.")],
    predicted: Annotated[str, Argument(metavar="PREDICTED", help="The same tokens, with predicted labels.")],
    json: options.Json = False,
    strict: Annotated[bool, Option("--strict", help="A stray I- opens no span.")] = False,
    task: options.Task = None,
    format: options.Format = None,
    encoding: options.Encoding = "utf-8",
    columns: options.Columns = None,
    label: options.Label = None,
    label_names: options.LabelNames = None,
    overlaps: options.Overlaps = None,
    quiet: options.Quiet = False,
) -> None:
    """Score one file's labels against another's.

    \b
    Example:
      tagger score gold.conll predicted.conll --strict
    """
    from tagger.evaluation import score_files

    reading = {"task": task, "format": format, "encoding": encoding, "columns": columns, "label": label}
    reading |= {"label_names": label_names, "overlaps": overlaps}
    print_scores(score_files(located(gold), located(predicted), strict=strict, **reading), json)
