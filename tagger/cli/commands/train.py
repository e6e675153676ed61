from time import perf_counter
from typing import Annotated

from typer import Option

from tagger.cli import learning, options
from tagger.cli.progress import showing_progress
from tagger.errors import log


def command(
    data: options.Data,
    output: Annotated[str, Option("--output", "-o", metavar="MODEL", help="The model file to write.")],
    task: options.Task = None,
    dev: Annotated[
        list[str] | None, Option(metavar="DATA", help="Score each epoch on this data, and keep the best.")
    ] = None,
    start: learning.Start = None,
    weights: learning.Weights = None,
    unknown_label: learning.UnknownLabel = None,
    algorithm: learning.Algorithm = None,
    optimizer: learning.Optimizer = None,
    features: options.Features = None,
    iterations: learning.Iterations = None,
    l1: learning.L1 = None,
    l2: learning.L2 = None,
    cutoff: learning.Cutoff = None,
    beam: learning.Beam = None,
    inner_scheme: options.InnerScheme = None,
    seed: learning.Seed = 0,
    format: options.Format = None,
    encoding: options.Encoding = "utf-8",
    columns: options.Columns = None,
    label: options.Label = None,
    label_names: options.LabelNames = None,
    overlaps: options.Overlaps = None,
    plugins: options.Plugins = None,
    threads: options.Threads = None,
    quiet: options.Quiet = False,
) -> None:
    """Train a model on labelled data.

    \b
    Example:
      tagger train train.conll --dev dev.conll -o ner.model
      tagger train more.conll --start ner.model -o better.model
      tagger train en_ewt-ud-train.conllu --label xpos -o pos.model
      tagger train en_ewt-ud-train.conllu --task sentences -o sent.model
    """
    given = dict(locals())
    started = perf_counter()
    learning.check_model_output(given)
    import tagger

    arguments = learning.library_arguments(given)
    with showing_progress(has_dev=bool(dev)) as callback:
        model = tagger.train(**arguments, callback=callback)
    model.save(output)

    record = model.record
    learner = " by ".join(filter(None, [record["algorithm"], record["optimizer"]]))
    kept = f"; kept epoch {record['kept_iteration']}, with {100 * record['dev']:.2f} on dev" if dev else ""
    unit = "tokens" if isinstance(arguments["data"], tagger.Corpus) else "possible cuts"
    log.info(f"Trained {learner} on {record['tokens']:,} {unit}, to epoch {record['iterations']}{kept}.")
    sizes = f"{len(model.labels):,} labels, {len(model.weights):,} features"
    log.info(f"Wrote {output} ({model.task}, {sizes}) after {perf_counter() - started:.1f} s.")
