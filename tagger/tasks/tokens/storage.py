"""Reads a tagger from its file."""

from collections.abc import Callable
from dataclasses import replace

from tagger.corpora.nesting import MOST_LAYERS
from tagger.engine.labels import TAGS
from tagger.engine.linear import LinearModel
from tagger.features.settings import check_fields
from tagger.tasks.families import SEGMENTS
from tagger.tasks.storage import Contents, linear_of
from tagger.tasks.tokens.inner import OUTER, InnerModel
from tagger.tasks.tokens.model import Model
from tagger.text.conventions import Conventions
from tagger.text.cutter import Cutter, Splitter


def rebuild(contents: Contents, rebuild_segmenter: Callable[[Contents], Splitter] | None = None) -> Model:
    """The tagger in a file. Without `rebuild_segmenter`, it may hold no segmenter."""
    linear, (manifest, arrays, _) = linear_of(contents), contents
    check_fields(conventions := Conventions.from_json(manifest["conventions"]), "the model's conventions")
    cutter, segmenters = Cutter(conventions), {}
    if "cutter" in manifest:
        for task in (task for task in SEGMENTS.tasks if f"{task}.model" in arrays):
            inner = Contents.nested_in(arrays[f"{task}.model"])
            if inner.manifest["task"] != task or rebuild_segmenter is None:
                raise ValueError(f"its model for the task {task} is of another kind")
            segmenters[task] = rebuild_segmenter(inner)
        own = manifest["cutter"]
        cutter = Cutter(conventions, own["tokenizer"], tuple(own["cuts"]), own["sentences"], segmenters)
    cutter = replace(cutter, chosen=tuple(map(str, manifest.get("chosen_cutting", ()))))
    return Model(manifest["task"], linear, manifest["record"], cutter, _inner_model(contents, linear))


def _inner_model(contents: Contents, outer: LinearModel) -> InnerModel | None:
    if (depth := contents.manifest.get("inner_layers")) is None:
        return None
    linear = linear_of(Contents.nested_in(contents.arrays["inner.model"]))
    has_spans = TAGS not in (outer.label_set.scheme, linear.label_set.scheme)
    if type(depth) is not int or not 0 < depth < MOST_LAYERS or not has_spans or linear.inputs != (OUTER,):
        raise ValueError("its model of nested spans does not fit it")
    return InnerModel(linear, depth)
