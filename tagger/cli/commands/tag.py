import sys
from typing import Annotated, Any

from typer import Argument, Option

from tagger.cli import options
from tagger.cli.streams import STANDARD, for_output, located, writing
from tagger.errors import TaggerError, log
from tagger.families import family_of

NAMED_OUTPUTS = {".conll": "conll", ".jsonl": "jsonl", ".csv": "csv"}


def command(
    models: Annotated[list[str], Argument(metavar="MODEL...", help="Several models run in the order given.")],
    *,
    input: Annotated[
        list[str] | None,
        Option("--input", "-i", metavar="FILE", help="Read this file or folder, not standard input. May be repeated."),
    ] = None,
    output: options.Output = STANDARD,
    documents: options.Documents = False,
    to: Annotated[str | None, Option(metavar="NAME", help="conll, opennlp, jsonl or word_tag.")] = None,
    scheme: options.Scheme = None,
    threshold: options.Threshold = 0,
    bias: options.Bias = 0,
    nbest: Annotated[int | None, Option(metavar="K", help="For a parser: the K best trees, with scores.")] = None,
    reading: options.Reading,
    scheduler: Annotated[
        str | None, Option(metavar="ADDRESS", help="Tag the files on this Dask cluster, into the folder --output.")
    ] = None,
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
      conll, conllu, csv, tsv
                     columns, which come back whole with the prediction added

    Without --to or an output name that shows it, text is written as
    opennlp (spans), word_tag (tags) or conll (several models).
    A sentence detector or a tokenizer among the models cuts the text in place of the rules.
    A model for documents prints a label and its probability for each line, for
    each paragraph (--format text) or for each file (--format files).
    A parser prints a tree for each sentence.

    \b
    Example:
      echo "Ada Lovelace lived in London." | tagger tag ner.model
      tagger tag pos.model chunk.model -i news.txt --to jsonl -o news.jsonl
    """
    inputs = input or [STANDARD]
    settings: dict[str, Any] = reading._asdict() | {"documents": documents, "scheme": scheme, "threads": threads}
    if scheduler is not None:
        _refuse_nbest(nbest)
        if output == STANDARD:
            raise TaggerError("--scheduler writes a file for each input. Name their folder with --output.")
        from tagger.integrations.dask import tag_files

        settings |= {"to": to, "threshold": threshold, "bias": bias}
        tag_files(models, inputs, output, scheduler=scheduler, plugins=plugins or [], **settings)
        return
    with writing(output, [*inputs, *models, *(plugins or [])]) as stream:
        from tagger.corpora.source import suffix_of
        from tagger.pipeline import Pipeline
        from tagger.storage import load
        from tagger.streaming import tag_stream

        loaded, to = list(map(load, models)), to or NAMED_OUTPUTS.get(suffix_of(output))
        if STANDARD in inputs and sys.stdin.isatty():
            log.info("Reading what you type. An empty line ends a paragraph, and Ctrl-D ends the input.")
        if len(loaded) == 1 and (family := family_of(loaded[0].task)).tag:
            tag = family.function("tag")
            parts = tag(loaded[0], map(located, inputs), to=to, threshold=threshold, bias=bias, nbest=nbest, **settings)
            show = for_output(output, [], in_colour=False)
        else:
            _refuse_nbest(nbest)
            pipeline = Pipeline(loaded, threshold=threshold, bias=bias)
            parts = tag_stream(pipeline, map(located, inputs), to=to, **settings)
            show = for_output(output, pipeline.models, in_colour=to is None)
        for part in parts:
            stream.write(show(part))
            stream.flush()


def _refuse_nbest(nbest: int | None) -> None:
    if nbest is not None:
        raise TaggerError("--nbest is for a parser that runs alone, on this machine. Leave it out.")
