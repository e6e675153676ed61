"""Reads a pipeline from its file."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import TypeVar

from tagger.corpora.tasks import SPAN_TASKS
from tagger.support.archive import read_archive
from tagger.support.arrays import Array
from tagger.support.errors import TaggerError
from tagger.tasks.families import PIPELINE, TOKENS
from tagger.tasks.pipeline.model import Pipeline
from tagger.tasks.pipeline.rules import Rules
from tagger.tasks.pipeline.runner import MOST_MODELS
from tagger.tasks.storage import Contents
from tagger.tasks.tokens.model import Model
from tagger.tasks.trained import Trained
from tagger.text import Cutter

AnyPipeline = TypeVar("AnyPipeline", bound=Pipeline)


def rebuild(
    contents: Contents, kind: type[AnyPipeline], rebuild_member: Callable[[Contents], Trained], task: str | None = None
) -> AnyPipeline:
    """The pipeline in a file, as an instance of `kind`. With a `task`, it lacks the taggers that this does not need."""
    manifest, arrays, _ = contents
    if len(manifest["models"]) > MOST_MODELS:
        raise ValueError(f"it has more than {MOST_MODELS} models")
    inners = [_member(arrays, number) for number in range(len(manifest["models"]))]
    members: list[AnyPipeline] = []
    needed, cutter = {task}, _cutter_of(inners, rebuild_member) if task else None
    for inner, options in reversed(list(zip(inners, manifest["models"], strict=True))):
        if task is None or inner.manifest["task"] in needed or inner.manifest["task"] not in TOKENS.tasks:
            model = rebuild_member(inner)
            model = replace(model, cutter=cutter) if cutter and isinstance(model, Model) else model
            members.insert(0, kind([model], rules=None, **options))
            needed.update(members[0].inputs)
    rules = Rules(manifest["rules"] if task in (None, "ner") else [])
    if task and not (rules or any(model.task == task for member in members for model in member.models)):
        raise TaggerError(f"this pipeline has no model for the task {task}.")
    decoding = {name: manifest[name] for name in ("threshold", "bias") if task in (None, *SPAN_TASKS)}
    return kind(members, rules=rules, **decoding)


def _member(arrays: Mapping[str, Array], number: int) -> Contents:
    own = (name for name in arrays if name.startswith(f"{number}/"))
    inner = Contents(*read_archive({name.partition("/")[2]: arrays[name].tobytes() for name in own}))
    if inner.manifest["task"] == PIPELINE:
        raise ValueError("it holds another pipeline")
    return inner


def _cutter_of(inners: list[Contents], rebuild_member: Callable[[Contents], Trained]) -> Cutter | None:
    """How the whole pipeline cuts text, which must hold for a part of it. None if all its taggers cut alike."""
    taggers = [inner for inner in inners if inner.manifest["task"] in TOKENS.tasks]
    if all("cutter" not in each.manifest and _conventions(each) == _conventions(taggers[0]) for each in taggers):
        return None
    return Pipeline(map(rebuild_member, taggers)).cutter


def _conventions(tagger: Contents) -> object:
    return tagger.manifest["conventions"]
