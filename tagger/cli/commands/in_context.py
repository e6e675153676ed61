from typing import Annotated

from typer import Option

from tagger.cli import options
from tagger.cli.outputs import CorpusOutput
from tagger.cli.streams import STANDARD, located
from tagger.errors import TaggerError, log

HOLD_UNKNOWNS = ("conll", "jsonl", "csv", "tsv")


def command(
    data: options.Data,
    *,
    pool: Annotated[list[str], Option(metavar="TEXT", help="What the sentences were picked from. May be repeated.")],
    pool_format: Annotated[str | None, Option(metavar="NAME", help="As --format of `tagger tag`.")] = None,
    documents: options.Documents = False,
    to: options.To = None,
    output: options.Output = STANDARD,
    reading: options.Reading,
    quiet: options.Quiet = False,
) -> None:
    """Put labelled sentences back into their documents, for training.

    \b
    The rest of each document gets unknown labels, and is only context.

    \b
    Example:
      tagger in-context round1.json round2.json --pool news.txt -o train.conll
    """
    import tagger

    target = CorpusOutput.checked(output, to, [*data, *pool], on_screen="conll")
    if target.format not in HOLD_UNKNOWNS:
        raise TaggerError(f"{target.format} cannot hold unknown labels. Choose --to from {', '.join(HOLD_UNKNOWNS)}.")
    labelled = tagger.read(map(located, data), partial=True, **reading._asdict())
    text = tagger.Pool(list(map(located, pool)), format=pool_format, documents=documents, encoding=reading.encoding)
    target.write(result := tagger.in_context(labelled, text))
    log.info(f"Wrote {len(labelled):,} labelled sentences, and {len(result) - len(labelled):,} more as their context.")
