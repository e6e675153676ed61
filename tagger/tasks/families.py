"""The families of tasks: what each is for, and where its code is."""

from collections.abc import Callable, Mapping
from pkgutil import resolve_name
from typing import Any, Literal, NamedTuple

from tagger.support.errors import TaggerError


class Family(NamedTuple):
    """The last four fields name functions as "module:name", since lower layers call them and none may slow start-up.

    None leaves the job to the code for tokens.
    """

    tasks: tuple[str, ...]
    does: str  # Completes "this model ...".
    instead: str  # What to do with such a model.
    reader: str  # The public function that reads its data.
    unit: str  # What it is trained on,
    counted_as: str  # and the key of their number in a model's record.
    read: str | None = None  # (locations, task, split, **options of reading) -> data
    rebuild: str | None = None  # (manifest, arrays) -> model, checked. It may raise ValueError.
    tag: str | None = None  # (model, locations, **options of `tagger tag`) -> parts of the output, as bytes
    explain: str | None = None  # (model, text) -> explanation. Here None means that there is none.

    def function(self, job: Literal["read", "rebuild", "tag", "explain"]) -> Callable[..., Any]:
        found: Callable[..., Any] = resolve_name(f"tagger.{getattr(self, job)}")
        return found


TOKENS = Family(("ner", "chunk", "pos"), "labels tokens", "Use `tag`.", "read", "tokens", "tokens")
SEGMENTS = Family(
    ("sentences", "tokenize"),
    "cuts text",
    "Use `split`, or put it first in a Pipeline.",
    "read_segments",
    "possible cuts",
    "tokens",
    read="tasks.segments.reading:read_for_task",
    rebuild="tasks.segments.storage:rebuild",
)
DOCUMENTS = Family(
    ("categorize", "language"),
    "labels whole documents",
    "Use `categorize`, or `tagger tag` with this model alone.",
    "read_documents",
    "documents",
    "documents",
    read="corpora.document_files:read_for_task",
    rebuild="tasks.documents.model:rebuild",
    tag="streaming.documents:categorize_stream",
    explain="workflows.analysis.categories:explain_category",
)
TREES = Family(
    ("parse",),
    "is a parser",
    "Use `parse`, or `tagger tag` with this model alone.",
    "read_trees",
    "trees",
    "sentences",
    read="tasks.trees.reading:read_for_task",
    rebuild="tasks.trees.storage:rebuild",
    tag="streaming.trees:parse_stream",
)
PIPELINE = "pipeline"
PIPELINES = Family(
    (PIPELINE,),
    "holds several models and rules",
    "Give one of the models that it was made from; in Python they are its `models`.",
    "read",
    "tokens",
    "tokens",
    rebuild="tasks.pipeline.storage:rebuild",
)
FAMILIES = (TOKENS, SEGMENTS, DOCUMENTS, TREES)
ALL_TASKS = tuple(task for family in FAMILIES for task in family.tasks)


def family_of(task: object) -> Family:
    """A task that is not given, or not known, is left to the code for tokens, which infers or refuses it."""
    return next((family for family in (*FAMILIES, PIPELINES) if task in family.tasks), TOKENS)


def need_tokens(task: object, user: str) -> None:
    """Refuse a model of this task, unless it labels tokens. `user` is the call or command that asks."""
    if (family := family_of(task)) is not TOKENS:
        raise TaggerError(
            f"{user} needs a model that labels tokens, and a model for the task {task} {family.does}. {family.instead}"
        )


def refuse_unused(task: str | None, options: Mapping[str, object]) -> None:
    """Refuse each of these options that was given."""
    for name, value in options.items():
        if value is not None and value is not False:
            raise TaggerError(f"the task {task} has no use for --{name.replace('_', '-')}. Leave it out.")
