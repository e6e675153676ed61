"""`train` and `load`: the one place that knows every task and every kind of model file.

A task's code is imported only when it is needed, so that no command waits for the others'.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from io import BytesIO
from os import PathLike
from os.path import isfile
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, TypeAlias, overload

from tagger.corpora import Corpus, read
from tagger.corpora.catalogue import file_of
from tagger.corpora.documents import Documents
from tagger.corpora.source import Location
from tagger.corpora.tasks import WORD_TASKS, check_task
from tagger.engine.options import Options
from tagger.english import model_file
from tagger.features.sets import Descriptor, FeatureSpec
from tagger.support.archive import read_archive, read_entries
from tagger.support.errors import TaggerError
from tagger.tasks.families import (
    ALL,
    DOCUMENTS,
    MULTIWORDS,
    PIPELINE,
    SEGMENTS,
    TOKENS,
    TREES,
    Family,
    family_of,
    need_tokens,
    refuse_unused,
)
from tagger.tasks.pipeline import model as pipeline
from tagger.tasks.pipeline.rules import Rule, Rules
from tagger.tasks.segments.segments import Segments
from tagger.tasks.storage import Contents
from tagger.tasks.tokens.inputs import Columns, Data, need_spans
from tagger.tasks.tokens.model import Model
from tagger.tasks.trained import AnyTrained, Trained
from tagger.tasks.training.iterating import Callback
from tagger.tasks.training.iterating import Progress as Progress
from tagger.tasks.training.options import check_options
from tagger.tasks.treebank import multiwords
from tagger.tasks.treebank import reading as treebanks
from tagger.tasks.trees.trees import Tree
from tagger.tasks.warming import first_calls
from tagger.text.cutter import CHARACTERS, LINES, RECORD, RULES, WHITESPACE

if TYPE_CHECKING:
    from tagger.embedding.clusters import Clusters
    from tagger.embedding.gazetteers import GazetteerSources
    from tagger.embedding.vectors import Vectors
    from tagger.features.templates import Generator
    from tagger.tasks.documents.model import Categorizer
    from tagger.tasks.segments.model import Segmenter
    from tagger.tasks.tokens.trainer import TokenData
    from tagger.tasks.trees.model import Parser
    from tagger.tasks.trees.sets import ParserFeatures


File: TypeAlias = str | PathLike[str]
Start: TypeAlias = Model | File


class Pipeline(pipeline.Pipeline):
    """Models that run in order on the same tokens, and rules that win over them.

    A model's labels are a later one's input column, named after its task.

    Args:
        models: Models, pipelines or their files. A sentence detector or a tokenizer among them cuts raw text, and a
            categorizer labels each whole text. By default there are none.
        rules: For each label, a regular expression or a list of phrases. Their matches are entities whatever the
            models say. By default there are none.
        threshold: Spans of a lower confidence are left out. At the default, 0, an inner pipeline keeps its own.
        bias: Above 0 finds more spans, and below 0 fewer. At the default, 0, an inner pipeline keeps its own.

    Example:
        >>> tagger.Pipeline(rules={"EMAIL": r"\\S+@\\S+"}).annotate("Write to ada@example.org today.").redact()
        'Write to [EMAIL] today.'
    """

    def __init__(
        self,
        models: Trained | File | Iterable[Trained | File] = (),
        *,
        rules: Mapping[str, Rule] | Rules | None = None,
        threshold: float = 0,
        bias: float = 0,
    ) -> None:
        given = [models] if isinstance(models, str) or not isinstance(models, Iterable) else models
        members = (load(each) if isinstance(each, str | PathLike) else each for each in given)
        super().__init__(members, rules=rules, threshold=threshold, bias=bias)


_MODEL_SUFFIXES = (".model", ".bin", ".jar")


@overload
def load(path: File, content: bytes | None = None, *, task: str | None = None, warm: bool = False) -> Model: ...
@overload
def load(
    path: File, content: bytes | None = None, *, kind: type[AnyTrained], task: str | None = None, warm: bool = False
) -> AnyTrained: ...
def load(
    path: File,
    content: bytes | None = None,
    *,
    kind: type[Trained] = Trained,
    task: str | None = None,
    warm: bool = False,
) -> Trained:
    """Open a model file of any task, be it ours or OpenNLP's. No code from the file is run.

    Args:
        path: The file, or "en" for the bundled English pipeline, unless there is a file of that name.
        content: Its bytes, if they are at hand. `path` then only names it in messages. By default the file is read.
        kind: The class that it must have, such as `Parser`, which a type checker learns too. By default any.
        task: Of a pipeline, open only the models that this task needs, such as "ner" or "lemma". By default all.
        warm: Whether to load or compile its kernels now, so that its first call is as quick as any. By default False.

    Returns:
        A `Model`, `Segmenter`, `Categorizer`, `Parser` or `Pipeline`.

    Example:
        >>> tagger.train([(["Ada", "left"], ["B-PER", "O"])] * 20).save("ner.model")
        >>> tagger.load("ner.model").tag(["Ada", "left"])
        ['B-PER', 'O']
    """
    try:
        entries = read_entries(model_file(path) if content is None else BytesIO(content))
        if entries.keys() & {"manifest.properties", "model.properties"}:
            from tagger.opennlp.container import Container
            from tagger.opennlp.loading import model_of

            model: Trained = model_of(Container.of(entries))
        else:
            model = rebuild(Contents(*read_archive(entries)), task)
    except TaggerError as error:
        raise TaggerError(f"{path}: {error}") from error
    if not isinstance(model, kind):
        raise TaggerError(f"{path}: this is a model for the task {model.task}, and not a {kind.__name__}.")
    if task and model.task not in (task, PIPELINE):
        raise TaggerError(f"{path}: this is a model for the task {model.task}, and not {task}.")
    for call in first_calls(model) if warm else ():
        call()
    return model


def rebuild(contents: Contents, wanted: str | None = None) -> Trained:
    """Build and check the model that one of our own files holds: of a pipeline, what the task `wanted` needs."""
    try:
        return _rebuild(contents, wanted)
    except TaggerError:
        raise
    except (AttributeError, LookupError, OverflowError, TypeError, ValueError) as error:
        raise TaggerError(f"the model is damaged ({error!r}). Train or copy it again.") from error


def _rebuild(contents: Contents, wanted: str | None) -> Trained:
    task = contents.manifest["task"]
    if "embedded-tagger" in str(contents.manifest.get("features")):
        import tagger.opennlp.embedded  # noqa: F401 - it declares that generator.
    if task == PIPELINE:
        from tagger.tasks.pipeline import storage as pipelines

        return pipelines.rebuild(contents, Pipeline, rebuild, wanted)
    if task in SEGMENTS.tasks:
        return _rebuild_segmenter(contents)
    if task == MULTIWORDS:
        return multiwords.rebuild(contents)
    if task in DOCUMENTS.tasks:
        from tagger.tasks.documents import storage as documents

        return documents.rebuild(contents)
    if task in TREES.tasks:
        from tagger.tasks.trees import storage as trees

        return trees.rebuild(contents)
    if "opennlp_scripts" in contents.manifest:
        from tagger.opennlp.lemmatizers import Lemmatizer
        from tagger.tasks.tokens.storage import rebuild as rebuild_tagger

        return Lemmatizer.of(rebuild_tagger(contents))
    if task in WORD_TASKS:
        from tagger.tasks.words import storage as words

        return words.rebuild(contents)
    from tagger.tasks.tokens import storage as tokens

    return tokens.rebuild(contents, _rebuild_segmenter)


def _rebuild_segmenter(contents: Contents) -> "Segmenter":
    from tagger.tasks.segments import storage as segments

    return segments.rebuild(contents)


def read_labelled(locations: Iterable[Location], task: str | None, split: str, **options: Any) -> Any:
    """The data that a task learns from, read with the options of `read`. Only tokens may be labelled in part."""
    if task == ALL:
        return treebanks.read_for_task(locations, split, **options)
    if task in SEGMENTS.tasks:
        from tagger.tasks.segments import reading as segments

        return segments.read_for_task(locations, task, split, **options)
    if task in DOCUMENTS.tasks:
        from tagger.corpora import document_files

        return document_files.read_for_task(locations, task, split, **options)
    if task in TREES.tasks:
        from tagger.tasks.trees import reading as trees

        return trees.read_for_task(locations, task, split, **options)
    return read(locations, task=task, partial=True, **options)


def resolve_corpus(data: Any, split: str, task: str | None) -> Any:
    """Read one split of "corpus:NAME" for a task. Data that is no string comes back as it is."""
    return read_labelled([file_of(data, split)], task, split) if isinstance(data, str) else data


def resolve_start(start: Start | None, task: str | None) -> Model | None:
    """The model that training is to continue from, opened if it is a file."""
    model: Model | None = pipeline.entity_model(load(start) if isinstance(start, str | PathLike) else start, task)
    need_tokens(getattr(model, "task", None), "--start")
    return model


def resolve_features(spec: Any) -> Any:
    """A feature set, with any of OpenNLP's XML descriptors in it read."""
    if isinstance(spec, str | PathLike) and str(spec).lower().endswith(".xml"):
        from tagger.opennlp.descriptors import read_descriptor_file

        return Descriptor(read_descriptor_file(Path(spec)))
    return list(map(resolve_features, spec)) if isinstance(spec, list | tuple) else spec


def token_data(data: Any, task: str | None, features: Any = None, **keywords: Any) -> "TokenData":
    """Labelled tokens with the keywords of `train` that only they have, and the files that those name opened."""
    from tagger.tasks.tokens.trainer import TokenData

    for name in ("tokenizer", "sentences"):
        choice = keywords.get(name)
        is_word = choice in (RULES, CHARACTERS, WHITESPACE, LINES, RECORD)
        # A pattern may be too long for a Path.
        is_file = isinstance(choice, str) and not is_word and (isfile(choice) or choice.endswith(_MODEL_SUFFIXES))  # noqa: PTH113
        if is_file or isinstance(choice, PathLike):
            keywords[name] = load(keywords[name])
    return TokenData(data, task, resolve_features(features), **keywords)


def features_of(
    data: Data, features: FeatureSpec | None = None, *, inner_scheme: str | None = None, **columns: Any
) -> Iterator[tuple[str, list[str]]]:
    """List what a learner would see of each token.

    Args:
        data: A corpus, or (tokens, labels) pairs.
        features: The feature set. By default, that of the data's task.
        inner_scheme: The outcomes for spans, as for `train`. By default "bioes".
        **columns: Input columns by name, and `train`'s `clusters`, `vectors` and `gazetteer`.

    Returns:
        The outcome and the feature strings of each token, in order.
    """
    from tagger.tasks.tokens.trainer import feature_lists

    return feature_lists(token_data(data, None, features, inner_scheme=inner_scheme, **columns))


@overload  # First, since a type checker takes the first for `partial(train, ...)`.
def train(data: Corpus, **options: Any) -> Model: ...
@overload
def train(data: File | Sequence[File], *, task: Literal["all"], **options: Any) -> Pipeline: ...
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
    silver: Data | str | None = None,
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
    weighting: None = None,
    head_rules: None = None,
    **columns: Iterable[Sequence[str]],
) -> Model: ...
def train(
    data: Any,
    *,
    task: str | None = None,
    silver: Data | str | None = None,
    dev: Any = None,
    dev_columns: Columns | None = None,
    weights: Iterable[float] | None = None,
    start: Start | None = None,
    algorithm: str | None = None,
    optimizer: str | None = None,
    features: "FeatureSpec | ParserFeatures | None" = None,
    clusters: "str | PathLike[str] | Clusters | Generator | Sequence[object] | None" = None,
    vectors: "str | PathLike[str] | Vectors | Generator | None" = None,
    gazetteer: "GazetteerSources | Generator | None" = None,
    caseless: bool = False,
    iterations: int | None = None,
    l1: float | None = None,
    l2: float | None = None,
    cutoff: int | None = None,
    select: str | None = None,
    weighting: str | None = None,
    beam: int | None = None,
    inner_scheme: str | None = None,
    tokenizer: "str | PathLike[str] | Segmenter | None" = None,
    sentences: "str | PathLike[str] | Segmenter | None" = None,
    head_rules: File | None = None,
    threads: int | None = None,
    seed: int = 0,
    callback: Callback = None,
    **columns: Any,
) -> Trained:
    """Train a model on labelled data.

    An option that the task or the learner has no use for is an error.

    Args:
        data: What `read`, `read_segments`, `read_documents` or `read_trees` gives; "corpus:NAME"; (tokens, labels)
            pairs, in which a label of None is unknown; (text, [(start, end, label), ...]) or (text, {"entities":
            [...]}) pairs; spaCy's Docs; or (text, label) pairs, with a `task`. For "all", a CoNLL-U file or several.
        task: "ner", "chunk", "pos", "sentences", "tokenize", "categorize", "language" or "parse". By default it follows
            from the data. Segments need it. "all" learns a whole pipeline from a treebank, and the options that
            choose features or a learner then apply to its part-of-speech tagger.
        silver: Tokens that a machine labelled, in any form that `data` takes, to learn from as well. With `dev`, the
            model of `data` alone comes back if it scores better. By default none.
        dev: Held-out data, scored after each iteration. The best iteration is kept. By default the last is.
        dev_columns: The input columns of `dev` pairs, as in `{"pos": tag_lists}`. By default none.
        weights: A weight for each sentence. By default 1.
        start: A model of tokens, or its file, to continue from. By default none.
        algorithm: "crf", "maxent", "perceptron", "naive-bayes" or "crfsuite". By default, what suits the task: "crf"
            for tokens.
        optimizer: "adagrad", "lbfgs" or "gis". By default "adagrad" for tokens, and "lbfgs" for maxent on documents.
        features: A set's name, a generator, a TOML or XML file, or a list of these. By default the task's set.
        clusters: Word clusters to add as features: a file, what `read_clusters` gives, or a list. By default none.
        vectors: Word vectors to add as features: a file, or what `read_vectors` gives. By default none.
        gazetteer: Lists of names to add as features: files, or a folder of them. By default none.
        caseless: Whether the gazetteer matches in any case. By default False.
        iterations: Passes over the data. By default the learner's: 12 for AdaGrad, and more on a small corpus.
        l1: The loss gains this times the sum of the weights' sizes. By default the learner's: 0 for AdaGrad.
        l2: The loss gains this times the sum of the weights' squares. By default the learner's: 0 for AdaGrad.
        cutoff: Features seen fewer times than this are dropped. By default the million most frequent are kept.
        select: "METHOD:N" keeps the N best features by count, information-gain, mutual-information or chi-square. By
            default none is dropped.
        weighting: The values of a document's features: "contrast", "tf-idf", "counts", "presence" or "unit". By
            default, what suits the task and the learner.
        beam: The hypotheses kept by a parser, or by a model with outcome history. By default 3 for the latter, and for
            a parser that of its usual `search`.
        inner_scheme: The outcomes learned for spans: "bioes", "iob2", "opennlp", "opennlp-bilou" or "opennlp-parser".
            By default "bioes", or "opennlp" with `OutcomeHistory`.
        tokenizer: How the model cuts raw text: "rules", "characters", "whitespace", a regular expression that matches
            each token, or a `Segmenter` or its file. By default, the rules and any cuts that the spans need.
        sentences: What one sequence is: "rules" (a sentence), "lines", "record", or what a `Segmenter` or its file
            cuts. By default, what the spans need.
        head_rules: For a parser, a file of head rules in OpenNLP's format. By default those for English.
        threads: The most threads to use. By default one per core, up to 4.
        seed: Sets all random choices. By default 0.
        callback: Called after each iteration with its `iteration`, `planned`, `loss` and `dev`. If it returns True,
            training stops. By default none.
        **columns: Further input columns for pairs, by name, as in `pos=tag_lists`.

    Returns:
        A `Model` for tokens, a `Segmenter` for segments, a `Categorizer` for documents, a `Parser` for trees, or a
        `Pipeline` for "all".

    Example:
        >>> model = tagger.train([(["Ada", "left", "."], ["B-PER", "O", "O"])] * 20)
        >>> model.tag(["Ada", "left", "."])
        ['B-PER', 'O', 'O']
    """
    options = Options(
        algorithm=algorithm,
        optimizer=optimizer,
        iterations=iterations,
        l1=l1,
        l2=l2,
        cutoff=cutoff,
        select=select,
        weighting=weighting,
        beam=beam,
        seed=seed,
        threads=threads,
        head_rules=head_rules,
    )
    check_options(options)
    for_tokens: dict[str, Any] = {
        "weights": weights,
        "clusters": clusters,
        "vectors": vectors,
        "gazetteer": gazetteer,
        "caseless": caseless,
        "inner_scheme": inner_scheme,
        "tokenizer": tokenizer,
        "sentences": sentences,
        **columns,
    }
    if task == ALL:
        from tagger.tasks.treebank.trainer import train_members

        refuse_unused(
            task, {"start": start, "silver": silver, "dev_columns": dev_columns, "weights": weights, **columns}
        )
        shared = {"seed": seed, "threads": threads, "iterations": iterations, "callback": callback}
        for_tags = {
            name: value
            for name, value in options._asdict().items()
            if name not in shared and value != Options._field_defaults[name]
        }
        treebank, held_out = treebanks.Treebank.of(data, "train"), dev and treebanks.Treebank.of(dev, "dev")
        return Pipeline(
            train_members(train, treebank, held_out, shared, for_tags | for_tokens | {"features": features})
        )
    earlier = resolve_start(start, task or getattr(data, "task", None))
    data = list(data) if isinstance(data, Iterator) or hasattr(data, "dtype") else data  # So that its kind shows.
    task, family = resolve_task(task, earlier, data, dev)
    data = resolve_corpus(data, "train", task)
    if (own_task := task or getattr(data, "task", None)) in WORD_TASKS:
        from tagger.tasks.words.trainer import train_words

        unused = {name: value for name, value in for_tokens.items() if name not in columns}
        refuse_unused(own_task, {"start": start, "silver": silver, "features": features, **unused})
        return train_words(data, str(own_task), columns, dev, dev_columns, options, callback)
    if family is TOKENS:
        from tagger.tasks.tokens.trainer import train_tagger

        tokens = token_data(data, task, features, start=earlier, **for_tokens)
        if earlier is None:  # A model that goes on may learn from counterexamples alone.
            need_spans(tokens.given)
        silver = resolve_corpus(silver, "train", tokens.corpus.task)
        model = train_tagger(tokens, dev, dev_columns, options, callback, silver=silver)
        if model.linear.beam:
            from tagger.opennlp.export import with_strings_if_exportable

            model = with_strings_if_exportable(model)
        layout = tokens.given.layout
        return replace(model, record={**model.record, "columns": layout}) if layout else model

    refuse_unused(task, {"start": start, "silver": silver, "dev_columns": dev_columns, **for_tokens})
    arguments: tuple[Any, ...] = data, str(task), resolve_corpus(dev, "dev", task), features, options, callback
    if family is DOCUMENTS:
        from tagger.tasks.documents.trainer import train_categorizer

        return train_categorizer(*arguments)
    if family is SEGMENTS:
        from tagger.opennlp.export import with_strings_if_exportable
        from tagger.tasks.segments.trainer import train_segmenter

        return with_strings_if_exportable(train_segmenter(*arguments))
    from tagger.tasks.trees.trainer import train_parser

    return train_parser(*arguments)


def resolve_task(task: str | None, start: Model | None, data: object, dev: object = None) -> tuple[str | None, Family]:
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
