"""The families of tasks, by name. It imports nothing heavy, since --help lists them."""

from collections.abc import Mapping
from typing import NamedTuple

from tagger.support.errors import TaggerError


class Family(NamedTuple):
    """The tasks that share one kind of model, with the words in which messages speak of it."""

    tasks: tuple[str, ...]
    does: str  # Completes "this model ...".
    instead: str  # What to do with such a model.
    unit: str  # What it is trained on,
    counted_as: str  # and the key of their number in a model's record.


TOKENS = Family(("ner", "chunk", "pos", "morph", "lemma"), "labels tokens", "Use `tag`.", "tokens", "tokens")
SEGMENTS = Family(
    ("sentences", "tokenize"),
    "cuts text",
    "Use `split`, or put it first in a Pipeline.",
    "possible cuts",
    "tokens",
)
DOCUMENTS = Family(
    ("categorize", "language"),
    "labels whole documents",
    "Use `categorize`, or `tagger tag` with this model alone.",
    "documents",
    "documents",
)
TREES = Family(
    ("parse",),
    "is a parser",
    "Use `parse`, or `tagger tag` with this model alone.",
    "trees",
    "sentences",
)
ALL, MULTIWORDS = "all", "multiwords"  # The task that trains a pipeline, and that of a member which only it trains.
TREEBANKS = Family((ALL,), "is a pipeline", "Give labels of one task.", "tokens", "tokens")
PIPELINE = "pipeline"
PIPELINES = Family(
    (PIPELINE,),
    "holds several models and rules",
    "Give one of the models that it was made from; in Python they are its `models`.",
    "tokens",
    "tokens",
)
FAMILIES = (TOKENS, SEGMENTS, DOCUMENTS, TREES)
ALL_TASKS = tuple(task for family in FAMILIES for task in family.tasks)


def family_of(task: object) -> Family:
    """A task that is not given, or not known, is left to the code for tokens, which infers or refuses it."""
    return next((family for family in (*FAMILIES, TREEBANKS, PIPELINES) if task in family.tasks), TOKENS)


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
