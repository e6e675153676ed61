from typing import Annotated, Any

from tagger.cli import options
from tagger.cli.outputs import CorpusOutput
from tagger.cli.parameters import Argument, Option
from tagger.cli.streams import STANDARD, located
from tagger.support.errors import log


def command(
    model: options.Model,
    inputs: Annotated[list[str], Argument(metavar="TEXT...", help=options.UNLABELLED_HELP)],
    *,
    output: options.Output = STANDARD,
    to: options.To = None,
    count: Annotated[int, Option("--count", "-n", metavar="N", min=1, help="How many sentences.")] = 100,
    strategy: Annotated[str, Option(metavar="NAME", help="margin, least-confidence or entropy.")] = "margin",
    exclude: Annotated[list[str] | None, Option(metavar="DATA", help="Leave out the sentences labelled here.")] = None,
    documents: options.Documents = False,
    reading: options.Reading,
    plugins: options.Plugins = None,
    threads: options.Threads = None,
) -> None:
    """Pick the sentences to label next, and pre-label them.

    The model is one of what is labelled so far. The text is read as `tagger tag` reads its input, and --to is as in
    `tagger convert`.

    \b
    Example:
      tagger suggest ner.model news.txt --exclude train.conll -o next.conll
      tagger suggest ner.model news.txt -n 50 --to label_studio -o tasks.json
    """
    import tagger
    from tagger.corpora.inputs import inputs_of
    from tagger.tasks.pipeline.model import entity_model

    target = CorpusOutput.checked(output, to, [model, *inputs, *(exclude or []), *(plugins or [])])
    loaded = entity_model(tagger.load(model))
    done = None
    if exclude:
        how: dict[str, Any] = {
            "encoding": reading.encoding,
            "label_names": reading.label_names,
            "overlaps": reading.overlaps,
            "offsets": reading.offsets,
        }
        done = tagger.Corpus.concatenate([_seen(each.location, how) for each in inputs_of(list(map(located, exclude)))])
    pool = tagger.Pool(list(map(located, inputs)), documents=documents, **reading._asdict())
    chosen = tagger.suggest(loaded, pool, count, strategy=strategy, exclude=done, threads=threads)
    target.write(chosen)
    log.info(f"Sentences suggested: {len(chosen):,}, with {len(chosen.words):,} tokens.")


def _seen(location: Any, how: dict[str, Any]) -> Any:
    """Earlier suggestions count too, though they have only predictions."""
    from tagger import read
    from tagger.corpora.formats.label_studio import PREDICTIONS, OnlyPredictionsError

    try:
        return read(location, partial=True, **how)
    except OnlyPredictionsError:
        return read(location, label=PREDICTIONS, **how)
