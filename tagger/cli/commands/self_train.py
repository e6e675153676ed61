from typing import Annotated

from typer import Option

from tagger.cli import options
from tagger.cli.learning import Learning, Resources, check_model_output, library_arguments
from tagger.cli.streams import located
from tagger.errors import log


def command(
    data: options.Data,
    *,
    unlabelled: Annotated[list[str], Option(metavar="TEXT", help="A file or folder of text. May be repeated.")],
    dev: Annotated[list[str], Option(metavar="DATA", help="Labelled data on which the best round is chosen.")],
    output: Annotated[str, Option("--output", "-o", metavar="MODEL", help="The model file to write.")],
    rounds: Annotated[int, Option(metavar="N", min=1, help="How often to label the text and train again.")] = 4,
    threshold: Annotated[
        float | None, Option(metavar="P", help="Take predictions of this confidence, not a growing share of them.")
    ] = None,
    unlabelled_format: Annotated[str | None, Option(metavar="NAME", help="As --format of `tagger tag`.")] = None,
    documents: options.Documents = False,
    learning: Learning,
    resources: Resources,
    reading: options.Reading,
    plugins: options.Plugins = None,
    quiet: options.Quiet = False,
) -> None:
    """Train on labelled data, and then on the model's own confident labels for unlabelled text.

    \b
    Example:
      tagger self-train train.conll --unlabelled news.txt --dev dev.conll -o ner.model
    """
    check_model_output(output, data, unlabelled, dev, plugins, learning.files, resources.files)
    import tagger

    files = list(map(located, unlabelled))
    text = tagger.Pool(files, format=unlabelled_format, documents=documents, encoding=reading.encoding)
    arguments = library_arguments(data, dev, learning, resources, reading)
    model = tagger.self_train(unlabelled=text, rounds=rounds, threshold=threshold, **arguments)
    model.save(output)

    scores, kept = (model.record["self_training"][name] for name in ("dev", "kept_round"))
    outcome = f"round {kept}, with {100 * scores[kept]:.2f} on dev against {100 * scores[0]:.2f} without the text"
    log.info(f"Wrote {output}: {outcome if kept else 'the model of the labelled data alone, as no round beat it'}.")
