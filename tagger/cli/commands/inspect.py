from tagger.cli import options
from tagger.cli.outputs import print_report


def command(
    model: options.Model,
    top: options.Top = 10,
    json: options.Json = False,
    plugins: options.Plugins = None,
) -> None:
    """Show a model's settings and strongest features.

    \b
    Example:
      tagger inspect ner.model --top 5
    """
    from tagger import inspect, load

    print_report(inspect(load(model), top), json)
