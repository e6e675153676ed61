from typing import Annotated

from typer import Argument, Option

from tagger.cli import options
from tagger.cli.learning import check_model_output
from tagger.cli.streams import print_result, read_gold, writing
from tagger.errors import log


def command(
    model: Annotated[str, Argument(metavar="MODEL", help="One of our models, or one of OpenNLP's.")],
    *,
    size: Annotated[str, Option("--size", metavar="SIZE", help="The most that the file may take: 800kB, 1.5MB.")],
    output: Annotated[str, Option("--output", "-o", metavar="FILE", help="Where to write the smaller model.")],
    dev: Annotated[
        list[str] | None, Option(metavar="DATA", help="Labelled data, to score the model before and after.")
    ] = None,
    reading: options.Reading,
    plugins: options.Plugins = None,
    quiet: options.Quiet = False,
) -> None:
    """Shrink a model to a file size.

    It is compressed, its weights are rounded, and its weakest features are dropped: each only if need be.

    \b
    Example:
      tagger prune ner.model --size 1.5MB -o small.model --dev dev.conll
    """
    from tagger import load
    from tagger.pruning import bytes_in, prune
    from tagger.storage import file_content

    limit = bytes_in(size)
    check_model_output(output, [model], dev, plugins)
    large = load(model)
    gold = read_gold(large, dev, "dev", reading) if dev else None
    small = prune(large, limit)
    scores = [] if gold is None else [100 * each.evaluate(gold).headline for each in (large, small)]
    with writing(output, []) as stream:
        stream.write(content := file_content(small))
    log.info(f"Wrote {output}: {len(content):,} bytes, {len(small.weights):,} of {len(large.weights):,} features.")
    if scores:
        print_result("Score on dev: {:.2f} before, {:.2f} after.".format(*scores))
