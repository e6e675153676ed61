"""Pipelines to and from their files, which hold each model's entries unpacked, so that one limit covers them all."""

from collections.abc import Mapping
from io import BytesIO
from typing import Any

import numpy as np

from tagger.support.archive import MANIFEST, archive_of, read_archive, read_entries
from tagger.support.arrays import Array
from tagger.tasks.families import PIPELINE
from tagger.tasks.pipeline.model import MOST_MODELS, Pipeline
from tagger.tasks.pipeline.rules import Rules
from tagger.tasks.storage import PRUNED_TO, checked_model


def file_content(pipeline: Pipeline) -> bytes:
    arrays: dict[str, Array] = {}
    deflated = set()
    for number, (model, _) in enumerate(pipeline.members):
        for name, entry in read_entries(BytesIO(model._file_content())).items():
            arrays[f"{number}/{name}"] = np.frombuffer(entry, np.uint8)
            if name == MANIFEST or PRUNED_TO in model.record:
                deflated.add(f"{number}/{name}")
    manifest = {
        "format": 2,
        "task": PIPELINE,
        "models": [{name: float(value) for name, value in steering.items()} for _, steering in pipeline.members],
        "rules": pipeline.rules.listed,
        "threshold": float(pipeline.threshold),
        "bias": float(pipeline.bias),
    }
    return archive_of(manifest, arrays, deflated)


def rebuild(manifest: Mapping[str, Any], arrays: Mapping[str, Array]) -> Pipeline:
    if len(manifest["models"]) > MOST_MODELS:
        raise ValueError(f"it has more than {MOST_MODELS} models")
    members = []
    for number, steering in enumerate(manifest["models"]):
        own = (name for name in arrays if name.startswith(f"{number}/"))
        inner, weights = read_archive({name.partition("/")[2]: arrays[name].tobytes() for name in own})
        if inner["task"] == PIPELINE:
            raise ValueError("it holds another pipeline")
        members.append(Pipeline([checked_model(inner, weights)], rules=None, **steering))
    return Pipeline(members, rules=Rules(manifest["rules"]), threshold=manifest["threshold"], bias=manifest["bias"])
