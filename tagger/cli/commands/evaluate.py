from typing import Annotated, Any

from typer import Argument

from tagger.cli import options
from tagger.cli.streams import located, print_scores


def command(
    model: Annotated[str, Argument(metavar="MODEL", help="A model file.")],
    data: options.Data,
    json: options.Json = False,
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
    """Tag labelled data, and score the result.

    The task and the label column follow from the model.

    \b
    Example:
      tagger evaluate ner.model test.conll --json
    """
    from tagger import Corpus, load
    from tagger.corpora.catalogue import with_split
    from tagger.corpora.tasks import CUTTING_TASKS
    from tagger.streaming.columns import read_for, read_labelled

    loaded, data = load(model), [with_split(name, "test") for name in data]
    gold: Any
    if loaded.task in CUTTING_TASKS:
        gold = read_labelled(
            map(located, data),
            loaded.task,
            format,
            encoding,
            columns,
            label,
            overlaps=overlaps,
            label_names=label_names,
        )
    else:
        gold = Corpus.concatenate(
            [
                read_for(
                    loaded, located(name), format, encoding, columns, label, overlaps=overlaps, label_names=label_names
                )
                for name in data
            ]
        )
    print_scores(loaded.evaluate(gold, threads=threads), json)
