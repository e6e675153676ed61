"""The options that all commands which train share, and how they become the library's arguments."""

from contextlib import suppress
from os.path import isfile
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple, TypeAlias

from tagger.cli import options
from tagger.cli.groups import headed
from tagger.cli.inputs import task_shown_by
from tagger.cli.parameters import Option
from tagger.cli.streams import located
from tagger.engine.options import DECLARED, Options
from tagger.support.errors import TaggerError, log
from tagger.tasks.families import ALL_TASKS, TOKENS, family_of, refuse_unused

if TYPE_CHECKING:
    from tagger.features.sets import FeatureSpec

Folds: TypeAlias = Annotated[int | None, Option(metavar="N", help="How many folds. By default 5.")]


@headed("Features")
class Features(NamedTuple):
    """Keywords of `train` that settle what a learner sees."""

    features: Annotated[
        list[str] | None,
        Option(
            metavar="NAME|FILE",
            help="ner, chunk, pos, opennlp, a generator's name, or a TOML or XML file. By default, the task's set.",
        ),
    ] = None
    clusters: Annotated[list[str] | None, Option(metavar="FILE", help="Word clusters: ours, Brown's or Clark's.")] = (
        None
    )
    vectors: options.Vectors = None
    gazetteer: Annotated[list[str] | None, Option(metavar="FILE", help="A list of names, or a folder of lists.")] = None
    caseless: Annotated[bool, Option("--caseless", help="Match the gazetteers whatever the case.")] = False
    inner_scheme: Annotated[
        str | None, Option(metavar="NAME", help="The outcomes for spans: bioes, iob2, opennlp or opennlp-bilou.")
    ] = None
    tokenizer: Annotated[
        str | None,
        Option(
            metavar="X",
            help="How the model cuts raw text: rules, characters, whitespace, a regular expression that matches each "
            "token, or a tokenizer's file. By default, the rules and any cuts that the spans need.",
        ),
    ] = None
    sentences: Annotated[
        str | None,
        Option(
            metavar="X",
            help="What is one sequence: rules (a sentence), lines, or record. By default, what the spans need.",
        ),
    ] = None

    @property
    def files(self) -> list[str | None]:
        lists, cutting = (
            map(_list_file, self.gazetteer or []),
            filter(isfile, filter(None, [self.tokenizer, self.sentences])),
        )
        return [*(self.features or []), *(self.clusters or []), self.vectors, *lists, *cutting]

    def arguments(self) -> dict[str, Any]:
        parts = [_feature_part(name) for name in self.features or []]
        return self._asdict() | {"features": parts[0] if len(parts) == 1 else parts or None}


@headed("Further training and partial labels")
class Guidance(NamedTuple):
    start: Annotated[str | None, Option(metavar="MODEL", help="Continue from this model.")] = None
    weights: Annotated[str | None, Option(metavar="FILE", help="Sentence weights: one number per line.")] = None
    unknown_label: Annotated[
        str | None,
        Option(metavar="TEXT", help="The label of unannotated tokens. By default ?, among span labels only."),
    ] = None


class Training(NamedTuple):
    data: options.Data
    features: Features
    learning: Options
    guidance: Guidance
    reading: options.Reading
    plugins: options.Plugins = None
    threads: options.Threads = None

    @property
    def files(self) -> list[str | None]:
        return [*self.data, *self.features.files, self.guidance.start, self.guidance.weights, *(self.plugins or [])]

    def arguments(
        self, task: str | None, dev: list[str] | None = None, silver: list[str] | None = None
    ) -> dict[str, Any]:
        """The keywords of `train`, with the labelled data read."""
        from tagger.api import read_labelled, resolve_start
        from tagger.corpora.catalogue import with_split
        from tagger.corpora.checking import refuse_whole_texts

        start = resolve_start(self.guidance.start, task)
        weights = None if self.guidance.weights is None else _read_weights(self.guidance.weights)
        if self.plugins and not self.features.features and start is None:
            log.warning("The default features use no generator of --plugin. Add one: --features ner --features NAME.")
        task = (
            task or getattr(start, "task", None) or (task_shown_by(self.data[0], self.reading) if self.data else None)
        )
        how: dict[str, Any] = self.reading._asdict() | {"unknown_label": self.guidance.unknown_label}
        corpus: Any = read_labelled(map(located, self.data), task, "train", **how) if self.data else None
        if self.data and task is None and self.reading.columns is None:
            refuse_whole_texts(corpus)
        arguments = {"data": corpus, "task": task, "start": start, "weights": weights, "threads": self.threads}
        if dev:
            files = [located(with_split(name, "dev")) for name in dev]
            arguments["dev"] = read_labelled(files, getattr(corpus, "task", task), "dev", **how)
        if silver:
            if family_of(own_task := task or getattr(corpus, "task", None)) is not TOKENS:
                refuse_unused(own_task, {"silver": silver})
            arguments["silver"] = read_labelled(map(located, silver), corpus.task, "train", **how)
        learning = {name: getattr(self.learning, name) for name, declared in DECLARED.items() if declared.is_shared}
        return arguments | self.features.arguments() | learning


def _feature_part(name: str) -> "FeatureSpec":
    """The generator of this name, unless a set or a file has it. The library resolves those, and refuses the rest."""
    from tagger.features.registry import build

    if name not in (*ALL_TASKS, "opennlp") and not Path(name).is_file():
        with suppress(TaggerError):
            return build({"generator": name}, {})
    return name


def _list_file(gazetteer: str) -> str:
    from tagger.embedding.gazetteers import type_and_path

    return str(type_and_path(gazetteer)[1])


def _read_weights(path: str) -> list[float]:
    weights = []
    for number, line in enumerate(Path(path).read_text("utf-8-sig", "replace").split("\n"), 1):
        try:
            weights += [float(line)] if line.strip() else []
        except ValueError:
            raise TaggerError(
                f"{path}:{number}: {line!r:.40} is not a number. Give one such as 0.5 on each line, in UTF-8."
            ) from None
    return weights
