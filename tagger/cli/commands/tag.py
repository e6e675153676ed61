import sys
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple, cast

from tagger.cli import options
from tagger.cli.groups import headed
from tagger.cli.parameters import Argument, Option
from tagger.cli.streams import STANDARD, located, writing
from tagger.english import is_bundled
from tagger.support.errors import TaggerError, log
from tagger.support.terminal import Escaping, colouring
from tagger.tasks.families import PIPELINE, TREES

if TYPE_CHECKING:
    from tagger import Model, Parser, Pipeline
    from tagger.corpora.source import Location
    from tagger.tasks.trained import Trained


@headed("Rules, which win over the models")
class _Ruling(NamedTuple):
    rules: Annotated[
        list[str] | None,
        Option("--rule", metavar="LABEL=PATTERN", help="Mark each match. With LABEL=@FILE, each phrase in that file."),
    ] = None


@headed("On several machines")
class _Cluster(NamedTuple):
    scheduler: Annotated[
        str | None, Option(metavar="ADDRESS", help="Tag the files on this Dask cluster, into the folder --output.")
    ] = None


def command(
    models: Annotated[
        list[str] | None, Argument(metavar="MODEL...", help="Model files, which run in the order given. en is English.")
    ] = None,
    *,
    inputs: Annotated[
        list[str] | None, Option("--input", "-i", metavar="FILE", help="Read this file or folder, not standard input.")
    ] = None,
    output: options.Output = STANDARD,
    to: options.To = None,
    only: options.Only = None,
    scheme: options.Scheme = None,
    documents: options.Documents = False,
    decode_options: options.DecodeOptions,
    nbest: Annotated[int | None, Option(metavar="N", help="For a parser: the N best trees, with scores.")] = None,
    ruling: _Ruling,
    cluster: _Cluster,
    reading: options.Reading,
    plugins: options.Plugins = None,
    threads: options.Threads = None,
) -> None:
    """Run models on raw text, records, tokens or a column file.

    Records of JSON Lines, CSV, TSV or Parquet come back whole, with `spans` added.

    \b
    --format is a data format, whose columns come back with the prediction, or:
      text      raw text; a paragraph is a document (default for standard input)
      lines     one raw document a line (default for a model of documents)
      tokens    one tokenised sentence a line
      files     one document a file, for a model of documents

    \b
    --to is one of:
      opennlp   <START:PER> Ada <END> left (default for spans)
      word_tag  Ada_NNP left_VBD (default for tags)
      conll     a token a line (default for several models)
      conllu    the ten columns of Universal Dependencies
      jsonl     a JSON object a line, for any model
      spans     a row for each entity, with its record's other fields
      redacted  the input, with [PER] and the like in place of entities
      csv, tsv, parquet, doccano, prodigy or label_studio

    A model of documents prints a label and its probability for each, and a parser prints a tree for each sentence. A
    sentence detector or a tokenizer among the models cuts the text in place of the rules.

    \b
    Example:
      echo "Ada Lovelace lived in London." | tagger tag en
      tagger tag pos.model chunk.model -i news.txt -o news.jsonl
      tagger tag ner.model -i tickets.csv --text body --to spans
      tagger tag ner.model -i news.txt --rule 'YEAR=[0-9]{4}' --to redacted
    """
    settings = (
        reading._asdict() | decode_options._asdict() | {"documents": documents, "scheme": scheme, "threads": threads}
    )
    if not models and not ruling.rules:
        raise TaggerError("there is nothing to tag with. Name a model, as in `tagger tag ner.model`, or give a --rule.")
    models, rules, inputs = models or [], ruling.rules or [], inputs or [STANDARD]
    if (scheduler := cluster.scheduler) is None:
        _tag_here(models, rules, inputs, output, plugins or [], to=to, only=only, nbest=nbest, **settings)
    else:
        _refuse_nbest(nbest)
        if only:
            raise TaggerError("--only is for a run on this machine. Leave it out, or leave out --scheduler.")
        _tag_on_cluster(models, rules, inputs, output, scheduler=scheduler, plugins=plugins or [], to=to, **settings)


def _tag_on_cluster(models: list[str], rules: list[str], inputs: list[str], output: str, **settings: Any) -> None:
    if output == STANDARD:
        raise TaggerError("--scheduler writes a file for each input. Name their folder with --output.")
    from tagger.integrations.dask import tag_files

    tag_files([*models, *_of_rules(rules)], inputs, output, **settings)


def _tag_here(
    names: list[str],
    rules: list[str],
    inputs: list[str],
    output: str,
    plugins: list[str],
    to: str | None,
    only: str | None,
    **settings: Any,
) -> None:
    with writing(
        output, [*inputs, *names, *plugins, *(rule.partition("=@")[2] for rule in rules if "=@" in rule)]
    ) as stream:
        from tagger import load
        from tagger.corpora.registry import format_for

        shown = format_for(output)
        if not only and len(names) == 1 and is_bundled(names[0]):
            only = None if _wants_all_layers(to, shown, inputs, settings["format"]) else "ner"
        to = f"{to}.{shown}" if to in ("spans", "redacted") and shown else to or shown
        if only and len(names) != 1:
            raise TaggerError("--only chooses among the models of one pipeline. Name one file.")
        models: list[Trained] = [
            *(load(name, task=only) for name in names[:1]),
            *map(_further_model, names[1:]),
            *_of_rules(rules),
        ]
        if STANDARD in inputs and sys.stdin.isatty():
            log.info("Reading what you type. An empty line ends a paragraph, and Ctrl-D ends the input.")
        if isinstance(stream, Escaping) and to is None:
            stream.style = _colouring(models)
        for part in _tagged(models, map(located, inputs), to=to, **settings):
            stream.write(part)
            stream.flush()


def _wants_all_layers(to: str | None, by_name: str | None, inputs: list[str], format: str | None) -> bool:
    """Whether the output is to have tags, lemmas and chunks, and not entities alone."""
    if to or by_name:
        return to == "jsonl" or (to or by_name) in ("conll", "conllu")
    return format == "conllu" or any(".conllu" in Path(each).suffixes for each in inputs)


def _of_rules(given: list[str]) -> list["Pipeline"]:
    """A pipeline of these rules, if there are any."""
    from tagger import Pipeline
    from tagger.tasks.pipeline.rules import Rule, Rules

    rules: list[tuple[str, Rule]] = []
    for label, _, rule in (each.partition("=") for each in given):
        if not rule:
            raise TaggerError(f"--rule takes LABEL=PATTERN, or LABEL=@FILE for a list of phrases, not {label!r:.60}.")
        rules.append((label, _phrases_in(rule[1:]) if rule[0] == "@" else rule))
    return [Pipeline(rules=Rules(rules))] if rules else []


def _phrases_in(name: str) -> list[str]:
    from tagger.corpora.source import Source

    if not name or not Path(name).exists():
        raise TaggerError(f"@{name}: no such file of phrases. In a pattern, write the first @ as [@].")
    if not (text := "".join(Source(name).texts())).strip():
        raise TaggerError(f"{name}: the file has no phrases. Write one a line, or leave out the rule.")
    return text.splitlines()


def _further_model(name: str) -> "Model":
    """Other programs take their input in this place."""
    from zipfile import is_zipfile

    from tagger import load

    try:
        return load(name)
    except TaggerError as error:
        if Path(name).exists() and not is_zipfile(name):
            raise TaggerError(f"{name}: not a model file. To tag it, write -i before it.") from error
        raise


def _tagged(models: list["Trained"], locations: Iterable["Location"], **settings: Any) -> Iterator[bytes]:
    from tagger import Categorizer, Pipeline
    from tagger.streaming import tag_stream
    from tagger.support.threads import default_threads
    from tagger.workflows.compiling import compile_if_new

    if isinstance(alone := models[0], Categorizer) and len(models) == 1:
        from tagger.streaming.documents import categorize_stream

        return categorize_stream(alone, locations, **settings)
    if alone.task in TREES.tasks and len(models) == 1:
        from tagger.streaming.trees import parse_stream

        return parse_stream(cast("Parser", alone), locations, **settings)
    _refuse_nbest(settings.pop("nbest"))
    pipeline = Pipeline(models, threshold=settings.pop("threshold"), bias=settings.pop("bias"))
    compile_if_new(pipeline, settings["threads"] or default_threads())
    return tag_stream(pipeline, locations, **settings)


def _colouring(models: list["Trained"]) -> Callable[[str], str]:
    span_models = [model for model in models if model.task in ("ner", "chunk", PIPELINE)]
    return colouring(label[2:] for model in span_models for label in model.labels if label.partition("-")[0] == "B")


def _refuse_nbest(nbest: int | None) -> None:
    if nbest is not None:
        raise TaggerError("--nbest is for a parser that runs alone, on this machine. Leave it out.")
