from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from tagger.cli import options
from tagger.cli.streams import STANDARD, check_writable, print_scores, read_gold
from tagger.errors import TaggerError, log


def command(
    model: Annotated[str, Argument(metavar="MODEL", help="A model file.")],
    data: options.Data,
    *,
    json: options.Json = False,
    html: Annotated[
        str | None, Option(metavar="FILE", help="Also write a page with the scores and the errors.")
    ] = None,
    train: Annotated[
        list[str] | None,
        Option(metavar="DATA", help="For --html: the training data, to tell seen from unseen."),
    ] = None,
    threshold: options.Threshold = 0,
    bias: options.Bias = 0,
    reading: options.Reading,
    plugins: options.Plugins = None,
    threads: options.Threads = None,
    quiet: options.Quiet = False,
) -> None:
    """Tag labelled data, and score the result.

    The task and the label column follow from the model.

    \b
    Example:
      tagger evaluate ner.model test.conll --json
      tagger evaluate ner.model test.conll --html report.html --train train.conll
    """
    from tagger import load

    if train and html is None:
        raise TaggerError("--train is for the page that --html writes. Add --html FILE, or leave it out.")
    if html is not None:
        check_writable(html, [model, *data, *(train or []), *(plugins or [])])
    loaded = load(model)

    gold = read_gold(loaded, data, "test", reading)
    if html is None:
        print_scores(loaded.evaluate(gold, threshold=threshold, bias=bias, threads=threads), json)
        return
    from tagger import report

    seen = read_gold(loaded, train, "train", reading) if train else None
    found = report(loaded, gold, train=seen, threshold=threshold, bias=bias, threads=threads)
    found.save(html, title=f"{Path(model).name} on {', '.join(Path(name).name for name in data)}")
    if html != STANDARD:
        print_scores(found.scores, json)
        log.info(f"Wrote {html}.")
