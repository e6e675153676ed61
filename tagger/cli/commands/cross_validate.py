from typing import Annotated

from tagger.cli import options
from tagger.cli.learning import Folds, Training
from tagger.cli.outputs import print_report
from tagger.tasks.families import DOCUMENTS


def command(
    *,
    task: Annotated[str | None, options.task(DOCUMENTS)] = None,
    folds: Folds = None,
    json: options.Json = False,
    training: Training,
) -> None:
    """Estimate accuracy without a test set.

    Each fold is scored by a model of the others. A document is never split.

    \b
    Example:
      tagger cross-validate train.conll --folds 3
    """
    from tagger.workflows.tuning.validation import FOLDS, cross_validate

    print_report(cross_validate(**training.arguments(task), folds=FOLDS if folds is None else folds), json)
