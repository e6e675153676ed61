from typing import Annotated

from typer import Exit, Option

from tagger.cli import options
from tagger.cli.streams import located, print_scores


def command(
    data: options.Data,
    test: Annotated[list[str] | None, Option(metavar="DATA", help="Check this too, and compare it with DATA.")] = None,
    json: options.Json = False,
    limit: Annotated[int, Option(metavar="N", min=1, help="Show this many findings of each kind.")] = 20,
    task: options.Task = None,
    format: options.Format = None,
    encoding: options.Encoding = "utf-8",
    columns: options.Columns = None,
    label: options.Label = None,
    label_names: options.LabelNames = None,
    overlaps: options.Overlaps = None,
    quiet: options.Quiet = False,
) -> None:
    """Report on labelled data, with all its errors at once.

    The exit status is 1 if there are errors.

    \b
    Example:
      tagger check train.conll --test test.conll
    """
    from tagger import check

    reading = {"task": task, "format": format, "encoding": encoding, "columns": columns, "label": label}
    reading |= {"label_names": label_names, "overlaps": overlaps}
    report = check(map(located, data), test=map(located, test) if test else None, limit=limit, **reading)
    print_scores(report, json)
    if not report.ok:
        raise Exit(1)
