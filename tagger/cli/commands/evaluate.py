from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from tagger.cli import options
from tagger.cli.streams import STANDARD, check_writable, located, print_scores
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
    from tagger import Corpus, load
    from tagger.corpora.catalogue import with_split
    from tagger.corpora.tasks import CUTTING_TASKS
    from tagger.streaming.columns import read_for, read_labelled

    if train and html is None:
        raise TaggerError("--train is for the page that --html writes. Add --html FILE, or leave it out.")
    if html is not None:
        check_writable(html, [model, *data, *(train or []), *(plugins or [])])
    loaded = load(model)

    def read(names: list[str], split: str) -> Any:
        places = [located(with_split(name, split)) for name in names]
        if loaded.task in CUTTING_TASKS:
            return read_labelled(places, loaded.task, **reading._asdict())
        return Corpus.concatenate([read_for(loaded, place, split=split, **reading._asdict()) for place in places])

    gold = read(data, "test")
    if html is None:
        print_scores(loaded.evaluate(gold, threshold=threshold, bias=bias, threads=threads), json)
        return
    from tagger import report

    seen = read(train, "train") if train else None
    found = report(loaded, gold, train=seen, threshold=threshold, bias=bias, threads=threads)
    found.save(html, title=f"{Path(model).name} on {', '.join(Path(name).name for name in data)}")
    if html != STANDARD:
        print_scores(found.scores, json)
        log.info(f"Wrote {html}.")
