import codecs
from typing import IO, Annotated, cast

from typer import Option

from tagger.cli import options
from tagger.cli.streams import STANDARD, located, writing


def command(
    data: options.Data,
    to: Annotated[str, Option(metavar="FORMAT", help="conll, conllu, opennlp or word_tag.")],
    output: options.Output = STANDARD,
    scheme: options.Scheme = None,
    task: options.Task = None,
    format: options.Format = None,
    encoding: options.Encoding = "utf-8",
    columns: options.Columns = None,
    label: options.Label = None,
    quiet: options.Quiet = False,
) -> None:
    """Write data in another format or label scheme.

    \b
    Example:
      tagger convert train.conll --to opennlp -o train.txt
      tagger convert train.conll --to conll --scheme BILOU
    """
    from tagger import read, write

    with writing(output, data) as stream:
        corpus = read(map(located, data), format=format, encoding=encoding, columns=columns, label=label, task=task)
        write(corpus, cast(IO[str], codecs.getwriter("utf-8")(stream)), to, scheme=scheme or "IOB2")
