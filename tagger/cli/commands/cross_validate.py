from tagger.cli import learning, options
from tagger.cli.streams import print_scores


def command(
    data: options.Data,
    folds: learning.Folds = None,
    as_json: options.Json = False,
    task: options.Task = None,
    start: learning.Start = None,
    weights: learning.Weights = None,
    unknown_label: learning.UnknownLabel = None,
    algorithm: learning.Algorithm = None,
    optimizer: learning.Optimizer = None,
    features: options.Features = None,
    iterations: learning.Iterations = None,
    l1: learning.L1 = None,
    l2: learning.L2 = None,
    cutoff: learning.Cutoff = None,
    beam: learning.Beam = None,
    inner_scheme: options.InnerScheme = None,
    seed: learning.Seed = 0,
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
    """Estimate accuracy without a test set, on folds that keep documents whole.

    \b
    Example:
      tagger cross-validate train.conll --folds 10
    """
    arguments = learning.library_arguments(dict(locals()))
    from tagger.training.validation import FOLDS, cross_validate

    print_scores(cross_validate(**arguments, folds=FOLDS if folds is None else folds), as_json)
