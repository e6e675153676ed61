from typing import Annotated, Any

from typer import Argument, Option

from tagger.cli import options
from tagger.cli.outputs import CorpusOutput
from tagger.cli.streams import STANDARD, located
from tagger.errors import log


def command(
    model: Annotated[str, Argument(metavar="MODEL", help="A model trained on what is labelled so far.")],
    pool: Annotated[list[str], Argument(metavar="POOL...", help="Unlabelled files or folders; - is standard input.")],
    *,
    count: Annotated[int, Option("-n", metavar="N", min=1, help="How many sentences.")] = 100,
    strategy: Annotated[str, Option(metavar="NAME", help="margin, least-confidence or entropy.")] = "margin",
    exclude: Annotated[
        list[str] | None, Option(metavar="DATA", help="Leave out the sentences labelled here. May be repeated.")
    ] = None,
    to: options.To = None,
    output: options.Output = STANDARD,
    documents: options.Documents = False,
    reading: options.Reading,
    plugins: options.Plugins = None,
    threads: options.Threads = None,
    quiet: options.Quiet = False,
) -> None:
    """Pick the sentences that are most worth labelling next, and pre-label them.

    \b
    The pool is read as `tagger tag` reads its input.

    \b
    Example:
      tagger suggest ner.model news.txt -n 200 --exclude train.conll -o next.conll
      tagger suggest ner.model news.txt --to label_studio -o tasks.json
    """
    import tagger

    target = CorpusOutput.checked(output, to, [model, *pool, *(exclude or []), *(plugins or [])], on_screen="conll")
    loaded = tagger.load(model)
    done = None
    if exclude:
        how: dict[str, Any] = {
            "encoding": reading.encoding,
            "label_names": reading.label_names,
            "overlaps": reading.overlaps,
        }
        done = tagger.read(map(located, exclude), partial=True, **how)
    text = tagger.Pool(list(map(located, pool)), documents=documents, **reading._asdict())
    chosen = tagger.suggest(loaded, text, count, strategy=strategy, exclude=done, threads=threads)
    target.write(chosen)
    log.info(f"Sentences suggested: {len(chosen):,}, with {len(chosen.words):,} tokens.")
