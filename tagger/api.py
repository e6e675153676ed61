"""The public `train`. It settles the task, and hands over to the trainer of that task's family."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from os import PathLike
from typing import TYPE_CHECKING, Any, Literal, overload

from tagger.corpora.documents import Documents
from tagger.corpora.tasks import check_task
from tagger.features.sets import FeatureSpec
from tagger.support.errors import TaggerError
from tagger.tasks.families import DOCUMENTS, SEGMENTS, TOKENS, TREES, Family, family_of, refuse_unused
from tagger.tasks.segments.segments import Segments
from tagger.tasks.tokens.inputs import Columns, Data, Start, as_model, need_spans
from tagger.tasks.tokens.model import Model
from tagger.tasks.tokens.trainer import TokenData, train_tagger
from tagger.tasks.trained import Trained, resolve_corpus
from tagger.tasks.training.iterating import Callback
from tagger.tasks.training.iterating import Progress as Progress
from tagger.tasks.training.options import Options
from tagger.tasks.trees.trees import Tree

if TYPE_CHECKING:
    from tagger.embedding.clusters import Clusters
    from tagger.embedding.gazetteers import GazetteerSources
    from tagger.embedding.vectors import Vectors
    from tagger.features.templates import Generator
    from tagger.tasks.documents.model import Categorizer
    from tagger.tasks.segments.model import Segmenter
    from tagger.tasks.trees.model import Parser


@overload
def train(data: Documents, **options: Any) -> "Categorizer": ...
@overload
def train(
    data: Iterable[tuple[str, str | int]] | str, *, task: Literal["categorize", "language"], **options: Any
) -> "Categorizer": ...
@overload
def train(data: Segments, *, task: str, **options: Any) -> "Segmenter": ...
@overload
def train(data: str, *, task: Literal["sentences", "tokenize"], **options: Any) -> "Segmenter": ...
@overload
def train(data: Iterable[Tree], **options: Any) -> "Parser": ...
@overload
def train(
    data: Data | str,
    *,
    task: str | None = None,
    dev: Data | str | None = None,
    dev_columns: Columns | None = None,
    weights: Iterable[float] | None = None,
    start: Start | None = None,
    algorithm: str | None = None,
    optimizer: str | None = None,
    features: FeatureSpec | None = None,
    clusters: "str | PathLike[str] | Clusters | Generator | Sequence[object] | None" = None,
    vectors: "str | PathLike[str] | Vectors | Generator | None" = None,
    gazetteer: "GazetteerSources | Generator | None" = None,
    caseless: bool = False,
    iterations: int | None = None,
    l1: float | None = None,
    l2: float | None = None,
    cutoff: int | None = None,
    select: str | None = None,
    beam: int | None = None,
    inner_scheme: str | None = None,
    tokenizer: "str | PathLike[str] | Segmenter | None" = None,
    sentences: "str | PathLike[str] | Segmenter | None" = None,
    threads: int | None = None,
    seed: int = 0,
    callback: Callback = None,
    **columns: Iterable[Sequence[str]],
) -> Model: ...
def train(
    data: Any,
    *,
    task: str | None = None,
    dev: Any = None,
    features: Any = None,
    start: Start | None = None,
    callback: Callback = None,
    **keywords: Any,
) -> Trained:
    """Train on a corpus, on "corpus:NAME", or on (tokens, labels) pairs with further input columns by name.

    Raw texts come as (text, [(start, end, label), ...]) pairs, as (text, {"entities": [...]}), or as spaCy's Docs.
    The model then learns where to cut them. `tokenizer` decides that instead: "rules", "characters", "whitespace", a
    regular expression that matches each token, or a Segmenter. So does `sentences`: "rules", "lines" or "record".

    Documents or (text, label) pairs give a `Categorizer`, segments a `Segmenter`, and trees a `Parser`.
    With `dev`, the iteration that scores best on it is the one returned. If `callback` returns True, training stops.
    A label of None is unknown.

    The further keywords are the options of `tagger train`:
    - algorithm, optimizer, iterations, l1, l2, cutoff, select, beam, threads, seed;
    - for tokens: weights, clusters, vectors, gazetteer, caseless, inner_scheme, tokenizer, sentences, dev_columns;
    - for documents: weighting; for trees: head_rules.
    """
    options, earlier = Options.popped(keywords), as_model(start)
    data = list(data) if isinstance(data, Iterator) or hasattr(data, "dtype") else data  # So that its kind shows.
    task, family = settled_task(task, earlier, data, dev)
    data = resolve_corpus(data, "train", task)
    if family is TOKENS:
        dev_columns = keywords.pop("dev_columns", None)
        tokens = TokenData(data, task, features, start=earlier, **keywords)
        if earlier is None:  # A model that goes on may learn from counterexamples alone.
            need_spans(tokens.given)
        model = train_tagger(tokens, dev, dev_columns, options, callback)
        layout = tokens.given.layout
        return replace(model, record={**model.record, "columns": layout}) if layout else model

    # Each family's code is imported only for its own tasks.
    refuse_unused(task, {"start": start, **keywords})
    arguments = data, str(task), resolve_corpus(dev, "dev", task), features, options, callback
    if family is DOCUMENTS:
        from tagger.tasks.documents.trainer import train_categorizer

        return train_categorizer(*arguments)
    if family is SEGMENTS:
        from tagger.tasks.segments.trainer import train_segmenter

        return train_segmenter(*arguments)
    from tagger.tasks.trees.trainer import train_parser

    return train_parser(*arguments)


def settled_task(task: str | None, start: Model | None, data: object, dev: object = None) -> tuple[str | None, Family]:
    """The task and its family. Documents and trees imply theirs; that of tokens is left to their labels."""
    task = task or getattr(start, "task", None)
    if family_of(task) is TOKENS:
        check_task(task)
    if isinstance(data, Segments) or isinstance(dev, Segments):
        return task, SEGMENTS
    match data:
        case Documents():
            family, task = DOCUMENTS, task or data.task
        case [Tree(), *_]:
            family = TREES
        case [(str(), str() | int()), *_] if task is None:
            raise TaggerError(
                "sentence 1: the tokens must be a list, not a string. For (text, label) pairs, say task='categorize'."
            )
        case _:
            return task, family_of(task)
    if task not in (None, *family.tasks):
        raise TaggerError(f"{family.unit} are for --task {' or '.join(family.tasks)}, not for {task}.")
    return task or family.tasks[0], family
