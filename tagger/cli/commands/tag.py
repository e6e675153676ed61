import sys
from typing import Annotated

from typer import Argument, Option

from tagger.cli import options
from tagger.cli.streams import STANDARD, located, writing
from tagger.errors import log


def command(
    models: Annotated[list[str], Argument(metavar="MODEL...", help="Several models run in the order given.")],
    input: Annotated[
        str, Option("--input", "-i", metavar="FILE", show_default=False, help="Read this, not standard input.")
    ] = STANDARD,
    output: options.Output = STANDARD,
    format: options.Format = None,
    documents: Annotated[
        bool, Option("--documents", help="With tokens: the lines up to an empty one give each other context.")
    ] = False,
    to: Annotated[str | None, Option(metavar="NAME", help="conll, opennlp, jsonl or word_tag.")] = None,
    scheme: options.Scheme = None,
    encoding: options.Encoding = "utf-8",
    columns: options.Columns = None,
    label: options.Label = None,
    plugins: options.Plugins = None,
    threads: options.Threads = None,
    quiet: options.Quiet = False,
) -> None:
    """Tag raw text, tokens or a column file.

    \b
    --format is one of:
      text           raw text; a paragraph is a document (default for standard input)
      lines          one raw document a line
      tokens         one tokenised sentence a line
      conll, conllu  columns, which come back whole with the prediction added

    Without --to, text is written as opennlp (spans), word_tag (tags) or conll (several models).
    A sentence detector or a tokenizer among the models cuts the text in place of the rules.

    \b
    Example:
      echo "Ada Lovelace lived in London." | tagger tag ner.model
      tagger tag pos.model chunk.model -i news.txt --to jsonl -o news.jsonl
    """
    with writing(output, [input, *models, *(plugins or [])]) as stream:
        from tagger.pipeline import Pipeline
        from tagger.streaming import tag_stream

        pipeline = Pipeline(models)
        if input == STANDARD and sys.stdin.isatty():
            log.info("Reading what you type. An empty line ends a paragraph, and Ctrl-D ends the input.")
        for part in tag_stream(
            pipeline,
            located(input),
            format=format,
            to=to,
            documents=documents,
            scheme=scheme,
            encoding=encoding,
            columns=columns,
            label=label,
            threads=threads,
        ):
            stream.write(part)
            stream.flush()
