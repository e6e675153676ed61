from tagger.cli import options
from tagger.cli.learning import Folds, Learning, Resources, library_arguments
from tagger.cli.streams import print_scores


def command(
    data: options.Data,
    *,
    folds: Folds = None,
    json: options.Json = False,
    learning: Learning,
    resources: Resources,
    reading: options.Reading,
    plugins: options.Plugins = None,
    quiet: options.Quiet = False,
) -> None:
    """Estimate accuracy without a test set, on folds that keep documents whole.

    \b
    Example:
      tagger cross-validate train.conll --folds 10
    """
    arguments = library_arguments(data, None, learning, resources, reading)
    from tagger.training.validation import FOLDS, cross_validate

    print_scores(cross_validate(**arguments, folds=FOLDS if folds is None else folds), json)
