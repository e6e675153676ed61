"""What all kinds of model have in common."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from os import PathLike
from typing import Any, ClassVar, TypeVar

from tagger.corpora.tasks import refuse_word_task
from tagger.engine.linear import LinearModel
from tagger.evaluation import Scores
from tagger.support.errors import TaggerError
from tagger.support.files import atomic_write
from tagger.tasks.families import PIPELINE, need_tokens
from tagger.tasks.storage import Contents, contents_of

AnyTrained = TypeVar("AnyTrained", bound="Trained")
AnyWeighted = TypeVar("AnyWeighted", bound="Weighted")


class Trained(ABC):
    """A model of any kind. It is immutable, may be shared by threads, and can be pickled.

    Attributes:
        task: What it was trained for, such as "ner".
        record: How it was trained: the learner, the size of the data, the seed and the iteration kept.
    """

    __dataclass_fields__: ClassVar[dict[str, Any]]
    task: str
    record: Mapping[str, Any]

    @property
    @abstractmethod
    def labels(self) -> list[str]:
        """The labels that the model can give."""

    @property
    def history(self) -> list[dict[str, Any]]:
        """The `iteration`, `loss` and `dev` score of each pass over the training data."""
        return [dict(row) for row in self.record.get("history", ())]

    @abstractmethod
    def evaluate(self, data: Any, *, threads: int | None = None) -> Scores:
        """Score the model on data of the kind that it learns from, or on the test split of "corpus:NAME"."""

    def save(self, path: str | PathLike[str]) -> None:
        """Write the model to a file, which appears whole or not at all.

        Args:
            path: Where to write it. A file that is there is replaced.
        """
        content = file_content(self)
        with atomic_write(path, "wb") as stream:
            stream.write(content)

    @abstractmethod
    def _contents(self) -> Contents: ...

    @abstractmethod
    def _sizes(self) -> str: ...

    def __reduce__(self) -> tuple[type, tuple[Any, ...]]:
        """Pickle the fields, and nothing that is cached."""
        return type(self), tuple(getattr(self, member.name) for member in fields(self))

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: {self.task}, {self._sizes()}>"


@dataclass(frozen=True, eq=False, repr=False)
class Weighted(Trained):
    """A model that is one table of weights: a tagger, a segmenter or a categorizer.

    Attributes:
        linear: Its features, weights and decoder. They belong to the engine, and may change in any release.
    """

    task: str
    linear: LinearModel
    record: Mapping[str, Any] = field(default_factory=dict)

    @property
    def labels(self) -> list[str]:
        """The labels that the model can give."""
        return self.linear.labels

    @property
    def temperature(self) -> float:
        """What scores are divided by before they become probabilities."""
        return self.linear.temperature

    def _contents(self) -> Contents:
        return contents_of(self.task, self.linear, self.record)

    def _sizes(self) -> str:
        return f"{len(self.labels):,} labels, {len(self.linear.weights):,} features"


def with_linear(model: AnyWeighted, **changes: Any) -> AnyWeighted:
    """A copy of the model with other values for these fields of its `LinearModel`."""
    return replace(model, linear=replace(model.linear, **changes))


def file_content(model: Trained) -> bytes:
    """The bytes of the model's file."""
    return model._contents().to_bytes()


def sizes_of(model: Trained) -> str:
    """The model's size in words, such as "9 labels, 1,200 features"."""
    return model._sizes()


def task_of(model: object, user: str, *, takes_word_tasks: bool = False) -> str:
    """The task of one model. Anything else, such as a path or a pipeline, is an error that names the `user`."""
    if not isinstance(model, Trained):
        raise TaggerError(f"{user} takes a model, not {type(model).__name__}. Open one with `load`.")
    if model.task == PIPELINE:
        need_tokens(PIPELINE, user)
    if not takes_word_tasks:
        refuse_word_task(model.task, user)
    return model.task
