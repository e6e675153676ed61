from typing import Annotated

from tagger.cli import options
from tagger.cli.inputs import read_gold
from tagger.cli.outputs import check_model_output, print_result
from tagger.cli.parameters import Option
from tagger.cli.streams import writing
from tagger.support.errors import log


def command(
    model: options.Model,
    *,
    output: options.ModelOutput,
    size: Annotated[str, Option("--size", metavar="SIZE", help="The most that the file may take: 800kB, 1.5MB.")],
    dev: options.Dev = None,
    json: options.Json = False,
    reading: options.Reading,
    plugins: options.Plugins = None,
    threads: options.Threads = None,
) -> None:
    """Shrink a model to a file size.

    It is compressed, its weights are rounded, and its weakest features are dropped: each only if need be. With --dev,
    it is scored before and after.

    \b
    Example:
      tagger prune ner.model --size 1.5MB -o small.model --dev dev.conll
    """
    from tagger import load
    from tagger.tasks.pipeline.model import entity_model
    from tagger.tasks.trained import file_content
    from tagger.workflows.pruning import bytes_in, prune

    limit = bytes_in(size)
    check_model_output(output, [model], dev, plugins)
    large = entity_model(load(model))
    gold = read_gold(large, dev, "dev", reading) if dev else None
    small = prune(large, limit)
    scores = None if gold is None else [each.evaluate(gold, threads=threads).headline for each in (large, small)]
    content = file_content(small)
    with writing(output, []) as stream:
        stream.write(content)
    features = f"{len(small.linear.weights):,} of {len(large.linear.weights):,} features"
    log.info(f"Wrote {output}: {len(content):,} bytes, {features}.")
    if json:
        before, after = scores or (None, None)
        print_result({"bytes": len(content), "features": len(small.linear.weights), "dev_before": before, "dev": after})
    elif scores:
        print_result(f"Score on dev: {100 * scores[0]:.2f} before, {100 * scores[1]:.2f} after.")
