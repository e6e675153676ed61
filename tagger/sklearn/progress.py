"""An iteration's figures on held-out data, under the names that python-crfsuite's log gives them."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from tagger.sklearn.samples import Samples
from tagger.support.arrays import Ids


class LabelScore(NamedTuple):
    match: int
    model: int
    ref: int
    precision: float
    recall: float
    f1: float


def held_out_scores(dev: Samples, predicted: Ids) -> dict[str, Any]:
    is_right = predicted == dev.gold
    counts = [
        np.bincount(ids, minlength=len(dev.labels)).tolist() for ids in (predicted[is_right], predicted, dev.gold)
    ]
    scores = [
        LabelScore(match, model, ref, match / max(model, 1), match / max(ref, 1), 2 * match / max(model + ref, 1))
        for match, model, ref in zip(*counts, strict=True)
    ]
    return {
        "scores": dict(zip(dev.labels, scores, strict=True)),
        **dict(zip(("avg_precision", "avg_recall", "avg_f1"), np.mean(scores, axis=0)[3:].tolist(), strict=True)),
        "item_accuracy_float": float(is_right.mean()),
        "instance_accuracy_float": float(np.logical_and.reduceat(is_right, dev.rows.sequences[:-1]).mean()),
    }


def summary(figures: Mapping[str, Any]) -> str:
    line = "Iteration {num}: loss {loss:.2f}, {active_features:,} active features, {time:.2f} s"
    if figures["scores"]:
        line += "; held out: accuracy {item_accuracy_float:.3f}, macro F1 {avg_f1:.3f}"
    return line.format_map(figures)
