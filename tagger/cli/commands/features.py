from tagger.cli import options
from tagger.cli.inputs import task_shown_by
from tagger.cli.learning import Features
from tagger.cli.streams import STANDARD, located, refuse_foreign_suffix, writing


def command(
    data: options.Data,
    *,
    output: options.Output = STANDARD,
    task: options.Task = None,
    chosen: Features,
    reading: options.Reading,
    plugins: options.Plugins = None,
) -> None:
    """Print each token's outcome and features.

    A line reads `outcome [feature ...]`, and shows what a learner sees.

    \b
    Example:
      tagger features test.conll --features opennlp
    """
    from tagger import features_of, read

    refuse_foreign_suffix(output)
    with writing(output, [*data, *chosen.files, *(plugins or [])]) as stream:
        corpus = read(map(located, data), task=task or task_shown_by(data[0], reading), **reading._asdict())
        for outcome, strings in features_of(corpus, **chosen.arguments()):
            stream.write(f"{outcome} [{' '.join(strings)}]\n".encode())
