from functools import partial
from time import perf_counter
from typing import Annotated

from typer import Option

from tagger.cli import options
from tagger.cli.progress import showing_progress
from tagger.cli.streams import STANDARD, check_writable, located
from tagger.errors import TaggerError, log


def command(
    data: options.Data,
    output: Annotated[str, Option("--output", "-o", metavar="MODEL", help="The model file to write.")],
    task: options.Task = None,
    dev: Annotated[
        list[str] | None, Option(metavar="DATA", help="Score each epoch on this data, and keep the best.")
    ] = None,
    algorithm: Annotated[
        str | None, Option(metavar="NAME", help="crf (default), maxent, perceptron, naive-bayes or crfsuite.")
    ] = None,
    optimizer: Annotated[str | None, Option(metavar="NAME", help="adagrad (default), lbfgs or gis.")] = None,
    features: options.Features = None,
    iterations: Annotated[int | None, Option(metavar="N", help="Passes over the data.")] = None,
    l1: Annotated[float | None, Option("--l1", metavar="X", help="The L1 penalty.")] = None,
    l2: Annotated[float | None, Option("--l2", metavar="X", help="The L2 penalty.")] = None,
    cutoff: Annotated[int | None, Option(metavar="N", help="Drop features seen fewer times than this.")] = None,
    beam: Annotated[int | None, Option(metavar="N", help="The beam size of a model with outcome history.")] = None,
    inner_scheme: options.InnerScheme = None,
    seed: Annotated[int, Option(metavar="N", help="Sets the order in which sentences are learned.")] = 0,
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
      tagger train en_ewt-ud-train.conllu --label xpos -o pos.model
      tagger train en_ewt-ud-train.conllu --task sentences -o sent.model
    """
    started = perf_counter()
    if output == STANDARD:
        raise TaggerError("a model is not written to standard output. Give -o a file name.")
    check_writable(output, [*data, *(dev or []), features, *(plugins or [])])
    import tagger
    from tagger.corpora.catalogue import with_split
    from tagger.streaming.columns import read_labelled

    read = partial(
        read_labelled,
        format=format,
        encoding=encoding,
        columns=columns,
        label=label,
        overlaps=overlaps,
        label_names=label_names,
    )
    corpus = read(map(located, data), task)
    held_out = read([located(with_split(name, "dev")) for name in dev], getattr(corpus, "task", task)) if dev else None
    with showing_progress(has_dev=bool(dev)) as callback:
        model = tagger.train(
            corpus,
            task=task,
            dev=held_out,
            algorithm=algorithm,
            optimizer=optimizer,
            features=features,
            iterations=iterations,
            l1=l1,
            l2=l2,
            cutoff=cutoff,
            beam=beam,
            inner_scheme=inner_scheme,
            threads=threads,
            seed=seed,
            callback=callback,
        )
    model.save(output)

    record = model.record
    learner = " by ".join(filter(None, [record["algorithm"], record["optimizer"]]))
    kept = f"; kept epoch {record['kept_iteration']}, with {100 * record['dev']:.2f} on dev" if dev else ""
    unit = "tokens" if isinstance(corpus, tagger.Corpus) else "possible cuts"
    log.info(f"Trained {learner} on {record['tokens']:,} {unit}, to epoch {record['iterations']}{kept}.")
    sizes = f"{len(model.labels):,} labels, {len(model.weights):,} features"
    log.info(f"Wrote {output} ({model.task}, {sizes}) after {perf_counter() - started:.1f} s.")
