from typing import Annotated

from tagger.cli import options
from tagger.cli.inputs import Unlabelled
from tagger.cli.learning import Training
from tagger.cli.outputs import check_model_output, print_result
from tagger.cli.parameters import Option
from tagger.support.errors import log


def command(
    *,
    output: options.ModelOutput,
    task: options.Task = None,
    dev: Annotated[list[str], options.DEV],
    rounds: Annotated[int, Option(metavar="N", min=1, help="How often to label the text and train again.")] = 4,
    threshold: Annotated[float | None, options.THRESHOLD] = None,
    json: options.Json = False,
    text: Unlabelled,
    training: Training,
) -> None:
    """Train, then learn from the model's own labels for a text.

    Each round takes a growing share of the most confident predictions, or those that reach --threshold. The round that
    scores best on --dev is kept.

    \b
    Example:
      tagger self-train train.conll --unlabelled news.txt --dev dev.conll \\
        -o ner.model
    """
    check_model_output(output, training.files, text.unlabelled, dev)
    import tagger

    pool = text.pool(training.reading.encoding)
    model = tagger.self_train(unlabelled=pool, rounds=rounds, threshold=threshold, **training.arguments(task, dev))
    model.save(output)

    scores, kept = (model.record["self_training"][name] for name in ("dev", "kept_round"))
    outcome = f"round {kept}, with {100 * scores[kept]:.2f} on dev against {100 * scores[0]:.2f} without the text"
    log.info(f"Wrote {output}: {outcome if kept else 'the model of the labelled data alone, as no round beat it'}.")
    if json:
        print_result({"task": model.task, **model.record})
