from typing import Annotated, Any

from tagger.cli import options
from tagger.cli.inputs import task_shown_by
from tagger.cli.outputs import print_report
from tagger.cli.parameters import Argument, Option
from tagger.cli.streams import located
from tagger.tasks.families import TREES, refuse_unused


def command(
    gold: Annotated[str, Argument(metavar="GOLD", help="The file with the right labels.")],
    predicted: Annotated[str, Argument(metavar="PREDICTED", help="The same tokens, with predicted labels.")],
    *,
    task: Annotated[str | None, options.task(TREES)] = None,
    strict: Annotated[bool, Option("--strict", help="A stray I- opens no span.")] = False,
    json: options.Json = False,
    reading: options.Reading,
) -> None:
    """Score one file's labels or trees against another's.

    \b
    Example:
      tagger score gold.conll predicted.conll --strict
      tagger score gold.mrg predicted.mrg
    """
    import tagger
    from tagger.evaluation import score_files

    task = task or task_shown_by(gold, reading)
    settings: dict[str, Any] = reading._asdict() | {"strict": strict}
    if task in TREES.tasks:
        refuse_unused(task, settings | {"encoding": None})
        trees = [tagger.read_trees(located(name), reading.encoding) for name in (gold, predicted)]
        scores = tagger.score_trees(*trees)
    else:
        scores = score_files(located(gold), located(predicted), task=task, **settings)
    print_report(scores, json)
