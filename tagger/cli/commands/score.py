from typing import Annotated

from typer import Argument, Option

from tagger.cli import options
from tagger.cli.streams import located, print_scores


def command(
    gold: Annotated[str, Argument(metavar="GOLD", help="The file with the right labels.")],
    predicted: Annotated[str, Argument(metavar="PREDICTED", help="The same tokens, with predicted labels.")],
    *,
    json: options.Json = False,
    strict: Annotated[bool, Option("--strict", help="A stray I- opens no span.")] = False,
    task: options.Task = None,
    reading: options.Reading,
    quiet: options.Quiet = False,
) -> None:
    """Score one file's labels against another's.

    \b
    Example:
      tagger score gold.conll predicted.conll --strict
      tagger score gold.mrg predicted.mrg --task parse
    """
    if task == "parse":
        from tagger.parsing.reading import read_trees
        from tagger.parsing.scoring import score_trees

        print_scores(score_trees(*(read_trees(located(name), reading.encoding) for name in (gold, predicted))), json)
        return

    from tagger.evaluation import score_files

    print_scores(score_files(located(gold), located(predicted), strict=strict, task=task, **reading._asdict()), json)
