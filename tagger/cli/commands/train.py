from time import perf_counter
from typing import TYPE_CHECKING, Annotated

from tagger.cli import options
from tagger.cli.groups import declared
from tagger.cli.learning import Training
from tagger.cli.outputs import check_model_output, print_result
from tagger.cli.parameters import Option
from tagger.cli.progress import showing_progress
from tagger.support.errors import log
from tagger.tasks.families import DOCUMENTS, SEGMENTS, TREEBANKS, TREES, family_of

if TYPE_CHECKING:
    from tagger.tasks.trained import Trained


def command(
    *,
    output: options.ModelOutput,
    task: Annotated[str | None, options.task(TREEBANKS, SEGMENTS, DOCUMENTS, TREES)] = None,
    silver: Annotated[
        list[str] | None, Option(metavar="DATA", help="Data that a machine labelled, to learn from as well.")
    ] = None,
    dev: options.Dev = None,
    head_rules: Annotated[str | None, declared("head_rules")] = None,
    json: options.Json = False,
    training: Training,
) -> None:
    """Train a model on labelled data.

    With --dev, the epoch that scores best is kept. Penn trees need no --task.

    \b
    Example:
      tagger train train.conll --dev dev.conll -o ner.model
      tagger train train.conll --task chunk -o chunk.model
      tagger train train.conllu --task all -o all.model
      tagger train train.conllu --task sentences -o sent.model
      tagger train messages.tsv --task categorize -o spam.model
      tagger train train.mrg -o parser.model
      tagger train train.conll -o own.model \\
        --plugin mine.py --features ner --features vowels
    """
    started = perf_counter()
    check_model_output(output, training.files, silver, dev, [head_rules])
    import tagger
    from tagger.tasks.trained import sizes_of

    arguments = training.arguments(task, dev, silver)
    with showing_progress(has_dev=bool(dev)) as callback:
        model = tagger.train(**arguments, head_rules=head_rules, callback=callback)
    model.save(output)

    parts = {each.task: each for each in model.models} if isinstance(model, tagger.Pipeline) else {}
    for each in parts.values() or [model]:
        log.info(_summary(each, bool(dev), f" for {each.task}" * bool(parts)))
    log.info(f"Wrote {output} ({model.task}, {sizes_of(model)}) after {perf_counter() - started:.1f} s.")
    if json:
        print_result({"task": model.task, **model.record, **{name: dict(each.record) for name, each in parts.items()}})


def _summary(model: "Trained", has_dev: bool, purpose: str) -> str:
    record, family = model.record, family_of(model.task)
    learner = "a parser" if family is TREES else " by ".join(filter(None, [record["algorithm"], record["optimizer"]]))
    kept = f"; kept epoch {record['kept_iteration']}, with {100 * record['dev']:.2f} on dev" if has_dev else ""
    amount = f"{record[family.counted_as]:,} {family.unit}"
    return f"Trained {learner}{purpose} on {amount}, to epoch {record['iterations']}{kept}."
