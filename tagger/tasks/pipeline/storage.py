"""Reads a pipeline from its file."""

from collections.abc import Callable
from typing import TypeVar

from tagger.support.archive import read_archive
from tagger.tasks.families import PIPELINE
from tagger.tasks.pipeline.model import Pipeline
from tagger.tasks.pipeline.rules import Rules
from tagger.tasks.pipeline.runner import MOST_MODELS
from tagger.tasks.storage import Contents
from tagger.tasks.trained import Trained

AnyPipeline = TypeVar("AnyPipeline", bound=Pipeline)


def rebuild(contents: Contents, kind: type[AnyPipeline], rebuild_member: Callable[[Contents], Trained]) -> AnyPipeline:
    """The pipeline in a file, as an instance of `kind`."""
    manifest, arrays, _ = contents
    if len(manifest["models"]) > MOST_MODELS:
        raise ValueError(f"it has more than {MOST_MODELS} models")
    members = []
    for number, options in enumerate(manifest["models"]):
        own = (name for name in arrays if name.startswith(f"{number}/"))
        inner = Contents(*read_archive({name.partition("/")[2]: arrays[name].tobytes() for name in own}))
        if inner.manifest["task"] == PIPELINE:
            raise ValueError("it holds another pipeline")
        members.append(kind([rebuild_member(inner)], rules=None, **options))
    return kind(members, rules=Rules(manifest["rules"]), threshold=manifest["threshold"], bias=manifest["bias"])
