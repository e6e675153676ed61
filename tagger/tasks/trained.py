"""What a tagger, a segmenter, a categorizer and a parser have in common."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import fields
from os import PathLike
from typing import Any, ClassVar, TypeVar

from tagger.corpora import read
from tagger.corpora.catalogue import file_of
from tagger.evaluation import Scores
from tagger.support.errors import TaggerError
from tagger.support.files import atomic_write
from tagger.tasks.families import PIPELINE, family_of, need_tokens

AnyTrained = TypeVar("AnyTrained", bound="Trained")


class Trained(ABC):
    """Each is a frozen dataclass: immutable, thread-safe and picklable."""

    __dataclass_fields__: ClassVar[dict[str, Any]]
    task: str
    record: Mapping[str, Any]  # How it was trained.

    @property
    @abstractmethod
    def labels(self) -> list[str]: ...

    @property
    @abstractmethod
    def sizes(self) -> str:
        """In words, as in "9 labels, 1,200 features"."""

    @abstractmethod
    def evaluate(self, data: Any, *, threads: int | None = None) -> Scores:
        """On data of the kind that it was trained on, or on the test split of "corpus:NAME"."""

    @abstractmethod
    def _file_content(self) -> bytes: ...

    def save(self, path: str | PathLike[str]) -> None:
        content = self._file_content()
        with atomic_write(path, "wb") as stream:
            stream.write(content)

    @property
    def history(self) -> list[dict[str, Any]]:
        """Each training iteration's number, loss and dev score."""
        return [dict(row) for row in self.record.get("history", ())]

    def __reduce__(self) -> tuple[type, tuple[Any, ...]]:
        """Without what is cached."""
        return type(self), tuple(getattr(self, member.name) for member in fields(self))

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: {self.task}, {self.sizes}>"


def task_of(model: object, user: str) -> str:
    """Refuses anything but one model, such as a path or a pipeline. `user` is the call that asks."""
    if not isinstance(model, Trained):
        raise TaggerError(f"{user} takes a model, not {type(model).__name__}. Open one with `load`.")
    if model.task == PIPELINE:
        need_tokens(PIPELINE, user)
    return model.task


def resolve_corpus(data: Any, split: str, task: str | None) -> Any:
    """For "corpus:NAME", that split of the corpus as the task reads it. Data that is no string is left alone."""
    if not isinstance(data, str):
        return data
    file, family = file_of(data, split), family_of(task)
    return family.function("read")([file], task, split) if family.read else read(file, task=task)
