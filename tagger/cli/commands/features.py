from tagger.cli import options
from tagger.cli.streams import STANDARD, located, writing


def command(
    data: options.Data,
    features: options.Features = None,
    output: options.Output = STANDARD,
    task: options.Task = None,
    inner_scheme: options.InnerScheme = None,
    format: options.Format = None,
    encoding: options.Encoding = "utf-8",
    columns: options.Columns = None,
    label: options.Label = None,
    label_names: options.LabelNames = None,
    overlaps: options.Overlaps = None,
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

    with writing(output, [*data, features, *(plugins or [])]) as stream:
        corpus = read(
            map(located, data),
            format=format,
            encoding=encoding,
            columns=columns,
            label=label,
            overlaps=overlaps,
            label_names=label_names,
            task=task,
        )
        for outcome, strings in features_of(corpus, features, inner_scheme=inner_scheme):
            stream.write(f"{outcome} [{' '.join(strings)}]\n".encode())
