from time import perf_counter
from typing import Annotated

from typer import Option

from tagger.cli import options
from tagger.cli.learning import Dev, Learning, Resources, check_model_output, library_arguments
from tagger.cli.progress import showing_progress
from tagger.errors import log
from tagger.families import family_of


def command(
    data: options.Data,
    *,
    output: Annotated[str, Option("--output", "-o", metavar="MODEL", help="The model file to write.")],
    dev: Dev = None,
    learning: Learning,
    resources: Resources,
    reading: options.Reading,
    plugins: options.Plugins = None,
    quiet: options.Quiet = False,
) -> None:
    """Train a model on labelled data.

    \b
    Example:
      tagger train train.conll --dev dev.conll -o ner.model
      tagger train more.conll --start ner.model -o better.model
      tagger train en_ewt-ud-train.conllu --label xpos -o pos.model
      tagger train en_ewt-ud-train.conllu --task sentences -o sent.model
      tagger train messages.tsv --task categorize -o spam.model
    """
    started = perf_counter()
    check_model_output(output, data, dev, plugins, learning.files, resources.files)
    import tagger

    arguments = library_arguments(data, dev, learning, resources, reading)
    with showing_progress(has_dev=bool(dev)) as callback:
        model = tagger.train(**arguments, callback=callback)
    model.save(output)

    record = model.record
    learner = " by ".join(filter(None, [record["algorithm"], record["optimizer"]]))
    kept = f"; kept epoch {record['kept_iteration']}, with {100 * record['dev']:.2f} on dev" if dev else ""
    family = family_of(model.task)
    amount = f"{record[family.counted_as]:,} {family.unit}"
    log.info(f"Trained {learner} on {amount}, to epoch {record['iterations']}{kept}.")
    sizes = f"{len(model.labels):,} labels, {len(model.weights):,} features"
    log.info(f"Wrote {output} ({model.task}, {sizes}) after {perf_counter() - started:.1f} s.")
