"""Reading a corpus in any registered format."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, Protocol

from tagger.corpora.corpus import Corpus
from tagger.corpora.detection import SPAN_TABLE, TREES, detect, refuse_unknown_shape
from tagger.corpora.inputs import Input, inputs_of, mention_unclaimed
from tagger.corpora.labelling import names_and_renames, renamed, with_unknowns
from tagger.corpora.registry import Format, Options, format_named
from tagger.corpora.source import Location, Source
from tagger.corpora.spellings import check_spellings
from tagger.corpora.tables.pieces import WHOLE_DOCUMENTS, Piece
from tagger.corpora.tables.tokens import HOLDS_JSON, JSON_CELL
from tagger.corpora.tasks import SPAN_TASKS, check_task
from tagger.support.collector import collector_paused
from tagger.support.errors import TaggerError, log

LONG_SENTENCE = 200
SEVERAL_LABELS = re.compile(r"""\[['"].*['"]\]|\[\d+(,? +\d+)+\]|(O|[BI]-\S+)( (O|[BI]-\S+))+""")


class Scored(Protocol):
    """What reading needs of a model."""

    @property
    def task(self) -> str: ...
    @property
    def record(self) -> Mapping[str, Any]: ...


def read(
    source: Location | Iterable[Location],
    *,
    format: str | None = None,
    encoding: str = "utf-8",
    columns: str | Sequence[str] | None = None,
    label: str | None = None,
    text: str | None = None,
    task: str | None = None,
    overlaps: str | None = None,
    offsets: str | None = None,
    label_names: str | Sequence[str] | None = None,
    strict: bool = False,
    scheme: str | None = None,
    partial: bool = False,
    unknown_label: str | None = None,
    gold_for: Scored | None = None,
    predicted: bool = False,
) -> Corpus:
    """Read one file or several, each a path, a folder, "-" or a binary stream.

    An ill-formed span is repaired by conlleval's rule, or dropped if `strict`. Strict reading takes a span that opens
    with I- for ill-formed unless `scheme` is "IO" or "IOB1", so give a prediction the scheme of its gold corpus.
    For training, `partial` takes ? among span labels for an unknown label; `unknown_label` names one for any task.
    `label_names` names numbered labels in order, or renames labels, as in "OTHER=O". With `gold_for`, the labels are
    those to score that model on. With `predicted`, they are the last of several such columns, as `tag` writes them.
    `offsets` says what character spans count, "characters" or "utf-16". By default, the file must show it.
    """
    label_names, renames = names_and_renames(label_names)
    task = task or (gold_for.task if gold_for else None)
    role = "predicted" if predicted else "gold" if gold_for else None
    options = Options(
        columns,
        label,
        task,
        overlaps,
        label_names,
        unknown_label,
        text,
        offsets=offsets,
        role=role,
        model_columns=gold_for.record.get("columns") if gold_for else None,
        renames=renames,
    )
    parts = []
    for each in inputs_of(source, format):
        with collector_paused():
            name, chosen, corpus, taken = read_as_written(each, format, encoding, options)
        if corpus.labels is not None and corpus.labels.mostly(SEVERAL_LABELS.fullmatch):
            raise TaggerError(
                f"{corpus.place(0)}: each row holds the labels of a whole sentence. Give a token a row, or JSON "
                """lines with lists of tokens and labels, as pandas writes with to_json(orient="records")."""
            )
        if corpus.labels is not None and (at := corpus.labels.first(JSON_CELL.fullmatch)) is not None:
            raise TaggerError(f"{corpus.place(at)}: {HOLDS_JSON}")
        if corpus.labels is not None and renames:
            corpus = replace(corpus, labels=renamed(corpus.labels, renames))
        if columns is not None:
            corpus = replace(corpus, layout=columns if isinstance(columns, str) else ",".join(columns))
        if corpus.labels is not None and (partial or unknown_label is not None):
            corpus = replace(corpus, labels=with_unknowns(corpus.labels, task or corpus.task, unknown_label))
        corpus = corpus.normalize_labels(task or corpus.task, strict=strict, scheme=scheme)
        log.info(f"{name}: {', '.join(filter(None, [chosen.name, taken]))}; {corpus.summary()}")
        if len(corpus) == 1 and len(corpus.words) > LONG_SENTENCE:
            log.warning(f"{name}: no sentence breaks, so its {len(corpus.words):,} tokens are one sentence")
        parts.append(corpus)
    return joined(parts)


def joined(parts: Sequence[Corpus]) -> Corpus:
    """Files as one corpus, which spells each label in one way."""
    corpus = Corpus.concatenate(parts)
    if len(parts) > 1 and corpus.labels is not None and corpus.task in SPAN_TASKS:
        check_spellings(corpus.labels, corpus.place)
    if corpus.task == "chunk" and len(kinds := {"pos" in part.columns: part for part in parts if len(part)}) > 1:
        raise TaggerError(
            f"{kinds[False].place(0)} has no POS column, so a chunker could not use that of {kinds[True].place(0)}. "
            "Give it in all files or none. For suggested sentences, `tagger in-context` takes it from their pool."
        )
    return corpus


def read_as_written(
    each: Input, format: str | None, encoding: str, options: Options
) -> tuple[str, Format, Corpus, str]:
    """The input's name and format, its corpus with the labels unchecked, and a few words on what was taken."""
    if each.format and each.format.bundle:
        check_options(str(each.location), each.format, options)
        mention_unclaimed(each, each.format)
        return str(each.location), each.format, *each.format.bundle.read(each.files, encoding, options)
    file = Source(each.location, encoding)
    chosen = choose_format(file, format, options)
    return file.name, chosen, *chosen.read(file, options)


def choose_format(source: Source, name: str | None, options: Options) -> Format:
    if not name:
        name = detect(source).format
        if not options.text:
            refuse_unknown_shape(source, name)
    if name == TREES:
        raise TaggerError(
            f"{source.name}: the file holds bracketed trees, not columns. "
            "Train a parser on it with --task parse or, in Python, read it with read_trees."
        )
    if name in ("csv", "tsv", "label_studio") and not options.columns and format_named(SPAN_TABLE).likeness(source):
        name = SPAN_TABLE
    chosen = format_named("doccano" if name == "jsonl" and options.text else name)
    check_options(source.name, chosen, options)
    return chosen


def check_options(name: str, chosen: Format, options: Options) -> None:
    check_task(options.task)
    for option in ("columns", "label", "text"):
        if getattr(options, option) is not None and option not in chosen.options:
            raise TaggerError(f"{name}: --{option} does not apply to {chosen.name}. Drop it, or name another --format.")


def read_pieces(
    source: Location,
    *,
    format: str | None = None,
    encoding: str = "utf-8",
    columns: str | Sequence[str] | None = None,
    label: str | None = None,
    task: str | None = None,
    context_tokens: int = WHOLE_DOCUMENTS,
) -> Iterator[Piece]:
    """Stream a column file to be tagged, whole documents at a time. `task` and `label` say what will be predicted."""
    file, options = Source(source, encoding), Options(columns, label, task, context_tokens=context_tokens)
    chosen = choose_format(file, format, options)
    if chosen.stream is None or not chosen.gives_back:
        raise TaggerError(f"{file.name}: {chosen.name} is not a column format. Convert the file to conll.")
    return chosen.stream(file, options)
