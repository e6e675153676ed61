from typing import Annotated

from typer import Exit

from tagger.cli import options
from tagger.cli.inputs import task_shown_by
from tagger.cli.outputs import print_report
from tagger.cli.parameters import Option
from tagger.cli.streams import located


def command(
    data: options.Data,
    *,
    task: options.Task = None,
    test: Annotated[list[str] | None, Option(metavar="DATA", help="Check this too, and compare it with DATA.")] = None,
    limit: Annotated[int, Option(metavar="N", min=1, help="Show this many findings of each kind.")] = 20,
    suspects: Annotated[
        int | None, Option(metavar="N", min=1, help="List the N likeliest label errors. Trains models.")
    ] = None,
    threads: options.Threads = None,
    json: options.Json = False,
    reading: options.Reading,
) -> None:
    """Report on labelled tokens, with all errors at once.

    The exit status is 1 if there are errors.

    \b
    Example:
      tagger check train.conll --test test.conll
      tagger check train.conll --suspects 20
    """
    from tagger import check

    task = task or task_shown_by(data[0], reading)
    report = check(
        map(located, data),
        test=map(located, test) if test else None,
        limit=limit,
        suspects=suspects,
        threads=threads,
        task=task,
        **reading._asdict(),
    )
    print_report(report, json)
    if not report.ok:
        raise Exit(1)
