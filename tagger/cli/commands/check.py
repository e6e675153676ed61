from typing import Annotated

from typer import Exit, Option

from tagger.cli import options
from tagger.cli.streams import located, print_scores


def command(
    data: options.Data,
    *,
    test: Annotated[list[str] | None, Option(metavar="DATA", help="Check this too, and compare it with DATA.")] = None,
    json: options.Json = False,
    limit: Annotated[int, Option(metavar="N", min=1, help="Show this many findings of each kind.")] = 20,
    task: options.Task = None,
    reading: options.Reading,
    quiet: options.Quiet = False,
) -> None:
    """Report on labelled data, with all its errors at once.

    The exit status is 1 if there are errors.

    \b
    Example:
      tagger check train.conll --test test.conll
    """
    from tagger import check

    report = check(
        map(located, data), test=map(located, test) if test else None, limit=limit, task=task, **reading._asdict()
    )
    print_scores(report, json)
    if not report.ok:
        raise Exit(1)
