from tagger.cli import options
from tagger.cli.learning import Resources
from tagger.cli.streams import STANDARD, located, writing


def command(
    data: options.Data,
    *,
    features: options.Features = None,
    output: options.Output = STANDARD,
    task: options.Task = None,
    resources: Resources,
    inner_scheme: options.InnerScheme = None,
    reading: options.Reading,
    plugins: options.Plugins = None,
    quiet: options.Quiet = False,
) -> None:
    """Print each token's outcome and features.

    A line reads `outcome [feature ...]`, and shows what a learner sees.

    \b
    Example:
      tagger features train.conll --features opennlp | head
    """
    from tagger import features_of, read

    with writing(output, [*data, features, *resources.files, *(plugins or [])]) as stream:
        corpus = read(map(located, data), task=task, **reading._asdict())
        for outcome, strings in features_of(corpus, features, inner_scheme=inner_scheme, **resources._asdict()):
            stream.write(f"{outcome} [{' '.join(strings)}]\n".encode())
