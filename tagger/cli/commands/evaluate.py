from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

from tagger.cli import options
from tagger.cli.inputs import choose_layer, doubt_full_marks, is_for_every_layer, read_gold
from tagger.cli.outputs import print_report, print_result
from tagger.cli.parameters import Option
from tagger.cli.streams import STANDARD, check_writable, located
from tagger.support.errors import TaggerError, log
from tagger.tasks.families import ALL, TOKENS, family_of, refuse_unused


def command(
    model: options.Model,
    data: options.Data,
    *,
    only: options.Only = None,
    json: options.Json = False,
    errors: Annotated[bool, Option("--errors", help="Also list each error, with its file and line.")] = False,
    html: Annotated[
        str | None, Option(metavar="FILE", help="Also write a page with the scores and the errors.")
    ] = None,
    train: Annotated[
        list[str] | None,
        Option(metavar="DATA", help="For --html: the training data, to tell seen from unseen."),
    ] = None,
    decode_options: options.DecodeOptions,
    reading: options.Reading,
    plugins: options.Plugins = None,
    threads: options.Threads = None,
) -> None:
    """Score a model on labelled data, and show its errors.

    The task and the label column follow from the model. One of --task all is scored from a treebank's raw text.

    \b
    Example:
      tagger evaluate ner.model test.conll
      tagger evaluate ner.model test.conll --errors
      tagger evaluate ner.model test.conll --html errors.html
    """
    import tagger
    from tagger.api import read_labelled
    from tagger.corpora.catalogue import with_split
    from tagger.corpora.tasks import infer_task
    from tagger.tasks.pipeline.model import runner_of

    if train and html is None:
        raise TaggerError("--train is for the page that --html writes. Add --html FILE, or leave it out.")
    if errors and html == STANDARD:
        raise TaggerError("--errors and --html - would both write to standard output. Give --html a file name.")
    if html is not None:
        check_writable(html, [model, *data, *(train or []), *(plugins or [])])
    loaded: Any = tagger.load(model, task=only)
    main = runner_of(loaded).main if isinstance(loaded, tagger.Pipeline) else loaded
    if not only and is_for_every_layer(loaded, data[0], reading):
        if errors or html is not None:
            raise choose_layer("--errors" if errors else "--html")
        places = [located(with_split(name, "test")) for name in data]
        treebank = read_labelled(places, ALL, "test", **reading._asdict())
        print_report(loaded.evaluate(treebank, threads=threads, **decode_options._asdict()), json)
        return
    if errors:
        from tagger.workflows.analysis.predictions import main_task

        main_task(loaded, "--errors")
    gold = read_gold(main, data, "test", reading)
    if main.task == "ner" and "chunk" in (each.task for each in getattr(loaded, "models", ())):
        gold = replace(gold, task="chunk") if infer_task(gold.labels) == "chunk" else gold

    def show(scores: tagger.Scores) -> None:
        if not errors:
            print_report(scores, json)
            return
        from tagger.workflows.analysis.mistakes import list_errors

        mistakes = list_errors(loaded, gold, threads=threads, **decode_options._asdict())
        listed = "".join(f"{each}\n" for each in mistakes) + "\n" * bool(mistakes)
        print_result(
            scores.as_dict() | {"errors": [each.as_dict() for each in mistakes]} if json else f"{listed}{scores}"
        )

    if html is None:
        decoding = {name: value for name, value in decode_options._asdict().items() if value}
        if not isinstance(loaded, tagger.Model | tagger.Pipeline):
            refuse_unused(loaded.task, decoding)
        scores = loaded.evaluate(gold, threads=threads, **decoding)
        if family_of(loaded.task) is TOKENS and scores.accuracy == 1:
            doubt_full_marks(main, gold, data, reading)
        show(scores)
        return
    seen = read_gold(main, train, "train", reading) if train else None
    found = tagger.report(loaded, gold, train=seen, threads=threads, **decode_options._asdict())
    if family_of(loaded.task) is TOKENS and found.scores.accuracy == 1:
        doubt_full_marks(main, gold, data, reading)
    found.save(html, title=f"{Path(model).name} on {', '.join(Path(name).name for name in data)}")
    if html != STANDARD:
        show(found.scores)
        log.info(f"Wrote {html}.")
