from typing import Annotated, Any

from tagger.cli import options
from tagger.cli.inputs import choose_layer, is_for_every_layer, read_gold
from tagger.cli.outputs import print_result
from tagger.cli.parameters import Argument, Option


def command(
    a: Annotated[str, Argument(metavar="A", help="A model file.")],
    b: Annotated[str, Argument(metavar="B", help="Another, for the same task.")],
    data: options.Data,
    *,
    only: options.Only = None,
    examples: Annotated[
        int, Option(metavar="N", min=0, help="How much to show of what each alone gets right. --json has all.")
    ] = 5,
    json: options.Json = False,
    reading: options.Reading,
    plugins: options.Plugins = None,
    threads: options.Threads = None,
) -> None:
    """Tell whether one model is really better than another.

    Shows each score of B less that of A with a 95% interval, and what each model alone gets right.

    \b
    Example:
      tagger compare old.model ner.model test.conll
    """
    import tagger
    from tagger.tasks.pipeline.model import runner_of
    from tagger.workflows.analysis.comparing import compare, shared_task

    models: list[Any] = [tagger.load(a, task=only), tagger.load(b, task=only)]
    shared_task(*models)
    if not only and any(is_for_every_layer(model, data[0], reading) for model in models):
        raise choose_layer("compare")
    neediest = max(models, key=lambda model: len(getattr(model, "inputs", ())))  # The data is read once, for both.
    gold = read_gold(
        runner_of(neediest).main if isinstance(neediest, tagger.Pipeline) else neediest, data, "test", reading
    )
    found = compare(models[0], models[1], gold, threads=threads)
    print_result(found.as_dict() if json else found.text(examples))
