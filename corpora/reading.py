"""Reading a corpus in any registered format."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, Protocol, TypedDict

from tagger.corpora.corpus import Corpus
from tagger.corpora.detection import SPAN_TABLE, TREES, detect, refuse_unknown_shape
from tagger.corpora.inputs import Input, inputs_of, mention_unclaimed
from tagger.corpora.labelling import names_and_renames, renamed, with_unknowns
from tagger.corpora.registry import Format, Options, format_named
from tagger.corpora.source import Location, Source, shown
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


class ReadOptions(TypedDict, total=False):
    """The keywords of `read` that functions which read files hand on to it."""

    format: str | None
    encoding: str
    columns: str | Sequence[str] | None
    label: str | None
    text: str | None
    task: str | None
    overlaps: str | None
    offsets: str | None
    label_names: str | Sequence[str] | None
    scheme: str | None
    partial: bool
    unknown_label: str | None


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
    """Read labelled tokens, or texts with spans, from one file or several.

    Args:
        source: A file, folder or zip, "corpus:NAME", "-" for standard input, a binary stream, or a list of these.
        format: Such as "conll", "conllu", "jsonl" or "brat". By default each file shows its own.
        encoding: The encoding of the text. By default "utf-8".
        columns: What each column holds, such as "word,pos,_,label". By default the header or the values show it.
        label: The field or layer that holds the labels, such as "xpos". By default the usual one of the format.
        text: The field that holds each record's text. By default it is found by its name.
        task: "ner", "chunk" or "pos". By default the labels show it.
        overlaps: Which of two overlapping spans to keep: "longest", "first", or "nested", which keeps spans inside
            others and drops the shorter of two that cross. By default spans may nest, and crossing is an error.
        offsets: What the offsets of spans count, "characters" or "utf-16". By default the file must show it, and brat
            files count characters.
        label_names: Names for numbered labels, in order, or new names, as in "OTHER=O". By default labels stay as they
            are.
        strict: Whether to drop ill-formed spans. By default they are repaired by conlleval's rule.
        scheme: With `strict`, a span may open with I- only if this is "IO" or "IOB1", so give a prediction the scheme
            of its gold corpus. By default none.
        partial: Whether ? among span labels is an unknown label, for training. By default not.
        unknown_label: A label that stands for an unknown one, in any task. By default none.
        gold_for: A model: read the labels that it is to be scored on. By default none.
        predicted: Whether to take the last of several label columns, which is where `tag` writes. By default not.

    Returns:
        One `Corpus` of all the files, with span labels in IOB2.

    Example:
        >>> from io import BytesIO
        >>> list(read(BytesIO(b"Ada S-PER\\nleft O\\n")))
        [(['Ada', 'left'], ['B-PER', 'O'])]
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
            corpus = replace(
                corpus, labels=renamed(corpus.labels, renames), inner=[renamed(each, renames) for each in corpus.inner]
            )
        if columns is not None:
            corpus = replace(corpus, layout=columns if isinstance(columns, str) else ",".join(columns))
        if corpus.labels is not None and (partial or unknown_label is not None):
            corpus = replace(corpus, labels=with_unknowns(corpus.labels, task or corpus.task, unknown_label))
        corpus = corpus.normalize_labels(task or corpus.task, strict=strict, scheme=scheme, overlaps=overlaps)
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
        check_options(shown(each.location), each.format, options)
        mention_unclaimed(each, each.format)
        return shown(each.location), each.format, *each.format.bundle.read(each.files, encoding, options)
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
    """Stream a column file that is to be tagged, in pieces of whole documents.

    Args:
        source: A file, "-" for standard input, or a binary stream.
        format: Such as "conll", "conllu", "jsonl" or "brat". By default each file shows its own.
        encoding: The encoding of the text. By default "utf-8".
        columns: What each column holds, such as "word,pos,_,label". By default the header or the values show it.
        label: The CoNLL-U field that will be predicted, such as "xpos". By default the task settles it.
        task: What will be predicted: "ner", "chunk" or "pos". By default unknown.
        context_tokens: A long document may be cut where a model with this much context cuts it. By default documents
            stay whole.

    Returns:
        The pieces in order. Each has a `corpus`, and `render` gives its lines back with predictions added.

    Example:
        >>> from io import BytesIO
        >>> [piece.corpus.words.tolist() for piece in read_pieces(BytesIO(b"Ada\\nleft\\n"))]
        [['Ada', 'left']]
    """
    file, options = Source(source, encoding), Options(columns, label, task, context_tokens=context_tokens)
    chosen = choose_format(file, format, options)
    if chosen.stream is None or not chosen.gives_back:
        raise TaggerError(f"{file.name}: {chosen.name} is not a column format. Convert the file to conll.")
    return chosen.stream(file, options)
