from typing import Annotated

from typer import Option

from tagger.cli import options
from tagger.cli.streams import STANDARD, check_writable, located, refuse_input
from tagger.errors import TaggerError


def command(
    data: options.Data,
    *,
    to: Annotated[
        str | None, Option(metavar="FORMAT", help="Such as conll, csv or brat. By default it follows from -o.")
    ] = None,
    output: options.Output = STANDARD,
    scheme: options.Scheme = None,
    task: options.Task = None,
    reading: options.Reading,
    quiet: options.Quiet = False,
) -> None:
    """Write data in another format or label scheme.

    \b
    Example:
      tagger convert train.conll --to opennlp -o train.txt
      tagger convert train.conll --to conll --scheme BILOU
      tagger convert annotations/ -o train.csv.gz
    """
    from tagger import read, write
    from tagger.corpora.registry import format_for, format_named, formats

    chosen = format_named(to) if to else format_for(output)
    if chosen is None:
        raise TaggerError(f"the output's name does not show a format. Choose --to from {', '.join(formats())}.")
    if not chosen.bundle:
        check_writable(output, data)
    corpus = read(map(located, data), task=task, **reading._asdict())
    write(corpus, output, chosen.name, scheme=scheme or "IOB2", check=lambda path: refuse_input(str(path), data))
